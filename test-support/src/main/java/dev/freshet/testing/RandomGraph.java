package dev.freshet.testing;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A random pipeline over three small sources, with each of its steps also as a SQL statement. */
public final class RandomGraph {
    /** A source or step. A column whose name starts with {@code t} holds text, and any other a number. */
    public record Relation(String name, List<String> columns, int joins) {}

    public static final String SOURCES = """
            sources:
              a: {key: [id], columns: {id: int, t: varchar(2), n: int}}
              b: {key: [id], columns: {id: bigint, t: text, n: 'decimal(6,2)'}}
              c: {columns: {id: int, t: text, n: bigint}}
            """;

    /** Holds every number of these pipelines exactly. */
    public static final String NUMBER = "decimal(30,6)";

    private static final int MOST_JOINS = 2;

    private final Random random;
    private final List<Relation> relations = new ArrayList<>();
    private final StringBuilder steps = new StringBuilder();
    private final List<String> statements = new ArrayList<>();
    private int names;

    public RandomGraph(Random random, int size) {
        this.random = random;
        for (String source : List.of("a", "b", "c")) {
            relations.add(new Relation(source, List.of("id", "t", "n"), 0));
        }
        for (int i = 0; i < size; i++) {
            // Favouring the newest relation makes chains deep.
            Relation from = random.nextBoolean() ? relations.get(relations.size() - 1) : any(relations);
            relations.add(randomStep(from));
        }
    }

    /** The sources, and then the steps that tables may read. */
    public List<Relation> relations() {
        return relations;
    }

    public String steps() {
        return "steps:\n" + steps;
    }

    public List<String> statements() {
        return statements;
    }

    /** Adds a step that counts the copies of each row, which gives any relation a key. */
    public Relation counted(Relation from) {
        return grouped(from, from.columns(), Map.of(fresh("n"), "count(*)"));
    }

    private Relation randomStep(Relation from) {
        return switch (random.nextInt(12)) {
            case 0 -> where(from, "filter: \"%s\"");
            case 1 -> where(from, "check: {rule: \"%s\"}");
            case 2 -> derive(from, Map.of(fresh("n"), number(from) + " + coalesce(" + number(from) + ", -1)"));
            case 3 -> select(from, some(from.columns(), 1));
            case 4 -> renamed(from);
            case 5 -> union(from, any(relations));
            case 6 -> distinct(from, some(from.columns(), 1));
            case 7 -> branch(from);
            case 8, 9 -> join(from, any(relations));
            default -> aggregate(from);
        };
    }

    private Relation where(Relation from, String step) {
        String condition = condition(from);
        return add(from, step.formatted(condition), from.columns(), "* from " + from.name() + " where " + condition);
    }

    private Relation derive(Relation from, Map<String, String> derived) {
        return add(
                from,
                "derive: " + mapping(derived),
                concat(from.columns(), derived.keySet()),
                "*, " + selectList(derived) + " from " + from.name());
    }

    private Relation select(Relation from, List<String> columns) {
        return add(from, "select: " + columns, columns, String.join(", ", columns) + " from " + from.name());
    }

    private Relation distinct(Relation from, List<String> columns) {
        return add(
                from,
                "distinct: " + columns,
                columns,
                "distinct " + String.join(", ", columns) + " from " + from.name());
    }

    private Relation renamed(Relation from) {
        Map<String, String> oldToNew = new LinkedHashMap<>();
        from.columns().forEach(column -> oldToNew.put(column, fresh(column)));
        String renames = from.columns().stream()
                .map(old -> old + " as " + oldToNew.get(old))
                .collect(joining(", "));
        return add(
                from, "rename: " + mapping(oldToNew), List.copyOf(oldToNew.values()), renames + " from " + from.name());
    }

    private Relation union(Relation first, Relation other) {
        Relation second = renamed(other);
        Map<String, String> alike = new LinkedHashMap<>();
        first.columns().forEach(column -> alike.put(column, isText(column) ? text(second) : number(second)));
        Relation matching = select(derive(second, alike), shuffled(first.columns()));
        return add(
                new Relation(
                        List.of(first.name(), matching.name()).toString(),
                        List.of(),
                        Math.max(first.joins(), other.joins())),
                "union: all",
                first.columns(),
                "* from " + first.name() + " union all by name select * from " + matching.name());
    }

    private Relation branch(Relation from) {
        String first = condition(from);
        String second = condition(from);
        String chosen = any(List.of("x", "y", "z"));
        Relation routed = add(
                from,
                "switch: {when: {x: \"%s\", y: \"%s\"}, default: z}".formatted(first, second),
                from.columns(),
                "* from %s where case when %s then 'x' when %s then 'y' else 'z' end = '%s'"
                        .formatted(from.name(), first, second, chosen));
        return add(
                new Relation(routed.name() + "." + chosen, List.of(), from.joins()),
                "filter: true",
                from.columns(),
                "* from " + routed.name());
    }

    private Relation join(Relation left, Relation other) {
        String leftColumn = any(left.columns());
        int joins = left.joins() + other.joins() + 1;
        if (joins > MOST_JOINS || like(leftColumn, other).isEmpty()) {
            return aggregate(left);
        }
        Relation right = renamed(other);
        String rightColumn = any(like(leftColumn, right));
        String kind = any(List.of("inner", "left"));
        List<String> columns = concat(left.columns(), right.columns());
        columns.remove(rightColumn);
        return add(
                new Relation(left.name(), List.of(), joins),
                "join: {with: %s, match: {%s: %s}, kind: %s}".formatted(right.name(), leftColumn, rightColumn, kind),
                columns,
                "%s from %s %s join %s on %s = %s"
                        .formatted(
                                String.join(", ", columns), left.name(), kind, right.name(), leftColumn, rightColumn));
    }

    private Relation aggregate(Relation from) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = random.nextInt(3); i >= 0; i--) {
            String column = any(from.columns());
            String distinct = random.nextInt(3) == 0 ? "distinct " : "";
            switch (random.nextInt(4)) {
                case 0 -> values.put(fresh("n"), "count(" + distinct + column + ")");
                case 1 -> values.put(fresh(column), any(List.of("min(", "max(")) + column + ")");
                default -> values.put(fresh("n"), any(List.of("sum(", "avg(")) + distinct + number(from) + ")");
            }
        }
        return grouped(from, some(from.columns(), 0), values);
    }

    private Relation grouped(Relation from, List<String> by, Map<String, String> values) {
        Map<String, String> selected = new LinkedHashMap<>();
        by.forEach(column -> selected.put(column, column));
        values.forEach((name, call) -> selected.put(name, call.startsWith("avg") ? exactAverage(call) : call));
        return add(
                from,
                "aggregate: {by: " + by + ", values: " + mapping(values) + "}",
                List.copyOf(selected.keySet()),
                selectList(selected) + " from " + from.name() + " group by (" + String.join(", ", by) + ")");
    }

    /** DuckDB averages in doubles, so this divides millionths and rounds half away from zero. */
    private static String exactAverage(String call) {
        String argument = call.substring("avg".length());
        return "(sign(sum%1$s) * (((abs(sum%1$s) * 2000000)::hugeint + count%1$s) // (2 * count%1$s)))::decimal(24,0) * 0.000001"
                .formatted(argument);
    }

    private Relation add(Relation from, String step, List<String> columns, String select) {
        String name = "s" + ++names;
        steps.append("  ")
                .append(name)
                .append(": {from: ")
                .append(from.name())
                .append(", ")
                .append(step)
                .append("}\n");
        statements.add("create or replace table " + name + " as select " + select);
        return new Relation(name, columns, from.joins());
    }

    private String condition(Relation from) {
        return switch (random.nextInt(4)) {
            case 0 -> text(from) + " <> 'x'";
            case 1 -> any(from.columns()) + " is not null";
            case 2 -> number(from) + " <= " + number(from);
            default -> number(from) + " > " + (random.nextInt(3) - 1);
        };
    }

    private String number(Relation from) {
        return like("n", from).isEmpty() ? "2" : any(like("n", from));
    }

    private String text(Relation from) {
        return like("t", from).isEmpty() ? "'y'" : any(like("t", from));
    }

    private static List<String> like(String column, Relation from) {
        return from.columns().stream()
                .filter(other -> isText(other) == isText(column))
                .toList();
    }

    public static boolean isText(String column) {
        return column.startsWith("t");
    }

    private String fresh(String like) {
        return (isText(like) ? "t" : "n") + ++names;
    }

    private List<String> some(List<String> columns, int least) {
        return shuffled(columns).subList(0, Math.min(columns.size(), least + random.nextInt(3)));
    }

    private List<String> shuffled(List<String> columns) {
        List<String> copy = new ArrayList<>(columns);
        Collections.shuffle(copy, random);
        return copy;
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> concat(Collection<String> first, Collection<String> second) {
        List<String> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }

    private static String mapping(Map<String, String> entries) {
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
                .collect(joining(", ", "{", "}"));
    }

    private static String selectList(Map<String, String> columns) {
        return columns.entrySet().stream()
                .map(entry -> "(%s)::%s as %s"
                        .formatted(entry.getValue(), isText(entry.getKey()) ? "text" : NUMBER, entry.getKey()))
                .collect(joining(", "));
    }
}
