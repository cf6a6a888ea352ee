package dev.freshet.lazy.plan;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A term is an expression whose columns are all those of scans, written {@code alias.column}, and which has the same
 * value whenever it is computed. Whatever part of an expression is not like that is {@link #UNKNOWN} in its term.
 */
final class ScanTerms {
    static final AstNode UNKNOWN = new AstNode(Map.of("class", "UNKNOWN"));

    private static final Set<String> PLAIN_KINDS =
            Set.of("", "CONSTANT", "TYPE", "CAST", "COMPARISON", "CONJUNCTION", "BETWEEN", "CASE", "OPERATOR");

    /** Scalar functions of their arguments alone. Asking DuckDB for its own list would slow every start. */
    private static final Set<String> PURE_FUNCTIONS = Set.of("""
            + - * / // % ** ^ || ^@ & | << >> ~~ !~~ ~~* !~~* ~~~ abs ceil ceiling floor round trunc sign sqrt pow power
            least greatest nullif ifnull if lower upper lcase ucase length len strlen trim ltrim rtrim left right substr
            substring concat concat_ws replace reverse lpad rpad position strpos instr contains starts_with ends_with
            prefix suffix split_part string_split like_escape not_like_escape ilike_escape regexp_matches
            regexp_full_match regexp_extract regexp_replace parse_filename parse_dirname list_value list_contains row
            date_part datepart date_trunc datetrunc date_diff datediff date_add date_sub time_bucket year quarter month
            week day dayofmonth dayofweek dayofyear isodow hour minute second epoch epoch_ms epoch_us epoch_ns strftime
            strptime make_date make_timestamp to_timestamp timezone to_years to_months to_weeks to_days to_hours
            to_minutes to_seconds to_milliseconds to_microseconds""".split("\\s+"));

    /** The aggregates whose result does not depend on the order of rows. Even a sum of doubles does. */
    private static final Set<String> DETERMINISTIC_AGGREGATES = Set.of("min", "max", "count", "count_star");

    private static final Set<String> DETERMINISTIC_TYPES =
            Set.of("ORDER_MODIFIER", "SELECT_NODE", "JOIN", "EMPTY", "SUBQUERY");

    private ScanTerms() {}

    /**
     * The term for an expression. A subquery stays in it only if its result can be had from metadata, before the query
     * runs.
     */
    static AstNode of(AstNode expression, RelationScope scope, Predicate<AstNode> isFromMetadata) {
        if (expression.kind().equals("COLUMN_REF")) {
            return scope.find(expression.names("column_names"));
        } else if (expression.kind().equals("SUBQUERY")) {
            AstNode sought = expression.child("child");
            if (!isFromMetadata.test(expression.child("subquery").child("node"))) {
                return UNKNOWN;
            }
            return sought.isAbsent() ? expression : expression.with("child", of(sought, scope, isFromMetadata));
        }
        return isPure(expression) ? expression.mapChildren(child -> of(child, scope, isFromMetadata)) : UNKNOWN;
    }

    /** Whether this one node of a subquery leaves its result the same at every run. Tables are the caller's to judge. */
    static boolean isDeterministic(AstNode node) {
        if (!node.child("sample").isAbsent()
                || !node.list("distinct_on_targets").isEmpty()) {
            return false;
        }
        return switch (node.kind()) {
            case "" ->
                node.type().isEmpty()
                        || node.type().equals("DISTINCT_MODIFIER")
                        || (DETERMINISTIC_TYPES.contains(node.type())
                                && Set.of("", "REGULAR", "CROSS", "NATURAL").contains(node.text("ref_type")));
            case "COLUMN_REF" -> !String.join(".", node.names("column_names")).matches("current_.*|localtime.*");
            case "STAR", "SUBQUERY" -> true;
            default -> isPure(node) || DETERMINISTIC_AGGREGATES.contains(functionOf(node));
        };
    }

    static AstNode column(String alias, String name) {
        return new AstNode(Map.of("class", "COLUMN_REF", "type", "COLUMN_REF", "column_names", List.of(alias, name)));
    }

    static AstNode comparison(String type, AstNode left, AstNode right) {
        return new AstNode(Map.of("class", "COMPARISON", "type", type, "left", left, "right", right));
    }

    static AstNode equal(AstNode left, AstNode right) {
        return comparison("COMPARE_EQUAL", left, right);
    }

    static List<AstNode> conjuncts(AstNode term) {
        return term.type().equals("CONJUNCTION_AND")
                ? term.children("children").stream()
                        .flatMap(child -> conjuncts(child).stream())
                        .toList()
                : List.of(term);
    }

    /** A term's columns and unknown parts. The columns inside a subquery belong to that subquery, and are left out. */
    static Stream<AstNode> leaves(AstNode term) {
        return switch (term.kind()) {
            case "COLUMN_REF", "UNKNOWN" -> Stream.of(term);
            case "SUBQUERY" -> leaves(term.child("child"));
            default -> term.children().stream().flatMap(ScanTerms::leaves);
        };
    }

    /** The name of the built-in function that a node calls, or empty for any other node. */
    static String functionOf(AstNode node) {
        List<String> path = node.path();
        boolean builtIn = path.size() == 1 || (path.size() == 2 && path.get(0).equals("main"));
        return node.kind().equals("FUNCTION") && builtIn ? path.get(path.size() - 1) : "";
    }

    private static boolean isPure(AstNode node) {
        return PLAIN_KINDS.contains(node.kind())
                ? !Set.of("GROUPING_FUNCTION", "OPERATOR_UNPACK").contains(node.type())
                : PURE_FUNCTIONS.contains(functionOf(node));
    }
}
