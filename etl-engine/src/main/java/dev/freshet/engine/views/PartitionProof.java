package dev.freshet.engine.views;

import static dev.freshet.engine.views.QueryToken.at;
import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Setting;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Proves that a row of the first table in FROM bears on one partition of the view alone. That holds where each result
 * row is made from rows of that table which share the partition's value, and from no others of it. Whatever is not
 * plainly so is left unproven, which costs time and never a wrong row.
 */
final class PartitionProof {
    /** Says why the view has to be recomputed whole. */
    static final class Unproven extends Exception {
        Unproven(String reason) {
            super(reason, null, false, false);
        }
    }

    /** The keywords through which a row can change the result of another partition. */
    private static final Set<String> ACROSS_ROWS = Set.of(
            "over", "qualify", "rownum", "rollup", "cube", "grouping", "tablesample", "pivot", "unpivot", "nextval");

    /** The keywords that do so only where they stand in the outermost query. */
    private static final Set<String> ACROSS_RESULTS = Set.of(
            "with",
            "union",
            "intersect",
            "except",
            "limit",
            "offset",
            "fetch",
            "sample",
            "right",
            "full",
            "positional");

    private static final Set<String> CLAUSES = Set.of("select", "from", "where", "group", "having", "order");

    /** A column of the result; its name is empty if the database chooses it. */
    private record Item(String name, List<QueryToken> expression) {
        static Item of(List<QueryToken> run) {
            int size = run.size();
            QueryToken last = at(run, size - 1);
            if (at(run, size - 2).is("as")) {
                return new Item(last.text(), run.subList(0, size - 2));
            } else if (size > 1 && last.isName() && run.get(size - 2).kind() != QueryToken.Kind.SYMBOL) {
                return new Item(last.text(), run.subList(0, size - 1));
            }
            return new Item(
                    ColumnReference.of(run).filter(plain -> !plain.byDay()).isPresent() ? last.text() : "", run);
        }

        boolean isStar() {
            return !expression.isEmpty()
                    && expression.size() <= 3
                    && at(expression, expression.size() - 1).isSymbol("*");
        }

        /** Whether it may give columns names that are not seen here, as DuckDB's {@code * RENAME} and {@code a: b} do. */
        boolean hidesNames() {
            boolean starts = at(expression, 0).isSymbol("*")
                    || (at(expression, 1).isSymbol(".") && at(expression, 2).isSymbol("*"));
            return (starts && !isStar())
                    || at(expression, 1).isSymbol(":")
                    || expression.stream().anyMatch(token -> token.is("columns"));
        }
    }

    private final ViewQuery query;
    private final Setting partition;
    private final Map<String, List<QueryToken>> clauses = new HashMap<>();

    PartitionProof(ViewQuery query, Setting partition) {
        this.query = query;
        this.partition = partition;
        List<QueryToken> clause = new ArrayList<>();
        QueryToken before = at(List.of(), 0);
        for (QueryToken token : query.tokens()) {
            if (token.isAny(CLAUSES) && !before.isSymbol(".") && !before.is("distinct")) {
                clause = clauses.computeIfAbsent(token.folded(), keyword -> new ArrayList<>());
            } else if (!(clause.isEmpty() && (token.is("by") || token.is("distinct")))) {
                clause.add(token);
            }
            before = token;
        }
    }

    /** Gives the proof, for an input whose changes are known by these columns. */
    ViewSpec.Partitioning prove(Map<String, ViewPlanner.Input> inputs) throws Unproven {
        requireRowsApart();
        List<Item> items = QueryToken.splitAtCommas(clause("select")).stream()
                .map(Item::of)
                .toList();
        List<QueryToken> from = clause("from");
        ViewPlanner.Input input = inputs.get(at(from, 0).folded());
        ColumnReference source = source(items, inputs.values());
        if (input == null || at(from, 1).isSymbol(".") || renamesColumns(from)) {
            throw new Unproven("FROM does not start with a plain table or view");
        } else if (query.tables().stream()
                        .filter(table -> table.names(input.name()))
                        .count()
                > 1) {
            throw new Unproven("it reads " + input.name() + " more than once");
        }
        boolean itsOwn = source.table().isEmpty()
                || at(from, at(from, 1).is("as") ? 2 : 1).names(source.table())
                || (input.name().equalsIgnoreCase(source.table()) && !isAliasLater(from, source.table()));
        Field field = input.tracked().stream()
                .filter(candidate -> itsOwn && candidate.name().equalsIgnoreCase(source.column()))
                .findAny()
                .orElseThrow(() -> new Unproven("the changes of " + input.name() + ", the first table in FROM, are not"
                        + " known by " + quote(source.column())));
        if (clauses.containsKey("group") && !isGroupedBy(source, items)) {
            throw new Unproven("it is not grouped by " + quote(partition.text()));
        }
        return partitioning(input, field, source.byDay() && field.type().kind() != Type.Kind.DATE);
    }

    private ViewSpec.Partitioning partitioning(ViewPlanner.Input input, Field field, boolean byDay) throws Unproven {
        Type.Kind kind = field.type().kind();
        boolean time = kind == Type.Kind.TIMESTAMP || kind == Type.Kind.INSTANT;
        if (kind == Type.Kind.DOUBLE
                || kind == Type.Kind.BYTES
                || kind == Type.Kind.JSON
                || (byDay && (!time || input.isView()))) {
            throw new Unproven("partitions cannot be told apart by " + quote(field.name()) + ", a " + field.type());
        }
        return new ViewSpec.Partitioning(
                partition.text(), input.name(), field.name(), byDay, byDay ? Type.DATE : field.type());
    }

    private void requireRowsApart() throws Unproven {
        List<QueryToken> outermost = query.tokens();
        for (int i = 0; i < outermost.size(); i++) {
            QueryToken token = outermost.get(i);
            boolean function = token.is("right") && at(outermost, i + 1).isParenthesis();
            if (token.isAny(ACROSS_RESULTS) && !function) {
                throw new Unproven("it uses " + token.text());
            } else if (token.is("distinct") && at(outermost, i + 1).is("on")) {
                throw new Unproven("it uses distinct on");
            }
        }
        Optional<QueryToken> across = QueryToken.atAnyDepth(outermost)
                .filter(token -> token.isAny(ACROSS_ROWS) || token.isSymbol("@"))
                .findFirst();
        if (across.isPresent()) {
            throw new Unproven("it uses " + across.get().text());
        } else if (query.dependsOnClock()) {
            throw new Unproven("it depends on the clock");
        } else if (!at(outermost, 0).is("select")) {
            throw new Unproven("it does not start with SELECT");
        }
    }

    private ColumnReference source(List<Item> items, Collection<ViewPlanner.Input> inputs) throws Unproven {
        String name = partition.text();
        // Of two columns with one name, DuckDB lets the first keep it.
        boolean starMayHaveIt = inputs.stream()
                .anyMatch(input -> input.isView()
                        || input.tracked().stream()
                                .anyMatch(field -> field.name().equalsIgnoreCase(name)));
        boolean taken = false;
        for (Item item : items) {
            taken |= item.isStar() && starMayHaveIt;
            if (item.hidesNames() || (taken && item.name().equalsIgnoreCase(name))) {
                throw new Unproven("its columns are not plainly listed");
            } else if (item.name().equalsIgnoreCase(name)) {
                return ColumnReference.of(item.expression())
                        .orElseThrow(() -> new Unproven(quote(name) + " is neither a column nor the date of one"));
            }
        }
        List<ColumnReference> stars = items.stream()
                .filter(Item::isStar)
                .map(star ->
                        star.expression().size() == 3 ? star.expression().get(0).folded() : "")
                .map(table -> new ColumnReference(table, name, false))
                .toList();
        if (!stars.isEmpty()) {
            return stars.get(0);
        }
        List<String> names =
                items.stream().map(Item::name).filter(known -> !known.isEmpty()).toList();
        throw partition.error("the view has no column " + quote(name) + suggestion(name, names));
    }

    private boolean isGroupedBy(ColumnReference source, List<Item> items) {
        for (List<QueryToken> key : QueryToken.splitAtCommas(clause("group"))) {
            QueryToken only = at(key, key.size() == 1 ? 0 : -1);
            boolean byNumber = only.kind() == QueryToken.Kind.WORD
                    && only.text().matches("[1-9][0-9]{0,3}")
                    && Integer.parseInt(only.text()) <= items.size()
                    && items.get(Integer.parseInt(only.text()) - 1).name().equalsIgnoreCase(partition.text());
            if (byNumber
                    || only.is("all")
                    || only.names(partition.text())
                    || ColumnReference.of(key)
                            .filter(column -> column.decides(source))
                            .isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Whether an alias renames a table's columns, as in {@code FROM sale AS s(a, b)}. */
    private static boolean renamesColumns(List<QueryToken> from) {
        int alias = at(from, 1).is("as") ? 2 : 1;
        return at(from, alias + 1).isParenthesis()
                && at(from, alias).isName()
                && !at(from, alias).is("join");
    }

    /** Whether another table goes by the first one's name. */
    private static boolean isAliasLater(List<QueryToken> from, String name) {
        for (int i = 1; i < from.size(); i++) {
            if (from.get(i).names(name) && !at(from, i + 1).isSymbol(".")) {
                return true;
            }
        }
        return false;
    }

    private List<QueryToken> clause(String keyword) {
        return clauses.getOrDefault(keyword, List.of());
    }
}
