package dev.freshet.lazy.plan;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns a condition on rows into SQL on metadata that is true for every record with a row that meets it.
 *
 * @param scans by alias: those whose metadata the SQL may name
 */
record MetadataFilter(DuckParser parser, Map<String, TableScan> scans) {
    static final String ALWAYS = "true";

    private static final String EQUAL = "COMPARE_EQUAL";
    private static final String LESS = "COMPARE_LESSTHAN";
    private static final String AT_MOST = "COMPARE_LESSTHANOREQUALTO";
    private static final String GREATER = "COMPARE_GREATERTHAN";
    private static final String AT_LEAST = "COMPARE_GREATERTHANOREQUALTO";
    private static final Map<String, String> OPPOSITES =
            Map.of(LESS, AT_LEAST, AT_LEAST, LESS, GREATER, AT_MOST, AT_MOST, GREATER, "COMPARE_NOTEQUAL", EQUAL);

    static String all(List<String> conditions) {
        List<String> telling = conditions.stream()
                .filter(sql -> !sql.equals(ALWAYS))
                .distinct()
                .toList();
        return telling.isEmpty() ? ALWAYS : String.join(" AND ", telling);
    }

    /** For a term that must be true, or must be false. NULL is neither, so NOT can be pushed inwards. */
    String of(AstNode term, boolean wanted) throws SQLException {
        if (TermBounds.isMetadata(term, scans)) {
            // DuckDB puts parentheses around every operator that it writes.
            String sql = parser.writeExpression(term);
            return wanted ? sql : "(NOT " + sql + ")";
        }
        List<AstNode> children = term.children("children");
        return switch (term.type()) {
            case "CONJUNCTION_AND" -> combine(children, wanted, wanted);
            case "CONJUNCTION_OR" -> combine(children, wanted, !wanted);
            case "OPERATOR_NOT" -> of(children.get(0), !wanted);
            case "COMPARE_BETWEEN" ->
                combine(
                        List.of(
                                ScanTerms.comparison(AT_LEAST, term.child("input"), term.child("lower")),
                                ScanTerms.comparison(AT_MOST, term.child("input"), term.child("upper"))),
                        wanted,
                        wanted);
            case "COMPARE_IN" ->
                combine(
                        children.stream()
                                .skip(1)
                                .map(item -> ScanTerms.equal(children.get(0), item))
                                .toList(),
                        wanted,
                        !wanted);
            default -> compare(wanted ? term.type() : OPPOSITES.getOrDefault(term.type(), ""), term);
        };
    }

    private String combine(List<AstNode> terms, boolean wanted, boolean needsAll) throws SQLException {
        List<String> parts = new ArrayList<>();
        for (AstNode term : terms) {
            parts.add(of(term, wanted));
        }
        if (needsAll) {
            return all(parts);
        }
        return parts.contains(ALWAYS) ? ALWAYS : "(" + String.join(" OR ", parts) + ")";
    }

    private String compare(String type, AstNode term) throws SQLException {
        if (!term.kind().equals("COMPARISON")) {
            return ALWAYS;
        }
        Optional<TermBounds> left = TermBounds.of(term.child("left"), scans);
        Optional<TermBounds> right = TermBounds.of(term.child("right"), scans);
        if (left.isEmpty() || right.isEmpty()) {
            return ALWAYS;
        }
        return switch (type) {
            case LESS, AT_MOST -> write(type, left.get().least(), right.get().greatest());
            case GREATER, AT_LEAST ->
                write(type, left.get().greatest(), right.get().least());
            case EQUAL -> compare(AT_MOST, term) + " AND " + compare(AT_LEAST, term);
            default -> ALWAYS;
        };
    }

    private String write(String type, AstNode left, AstNode right) throws SQLException {
        return parser.writeExpression(ScanTerms.comparison(type, left, right));
    }
}
