package dev.freshet.lazy.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What is certain about a query's or a FROM item's rows. Knowing less is always safe.
 *
 * @param columns those that a bare name or a star finds
 * @param complete whether there are no others
 * @param qualified those that a table's name and their own find
 * @param scans the scans of which a row may go unread if all the rows it leads to here are unwanted. That is not so
 *     below a LIMIT, or on the optional side of an outer join
 */
record RelationScope(List<Output> columns, boolean complete, List<Output> qualified, List<TableScan> scans) {
    /** A column, and the {@linkplain ScanTerms term} for its value. */
    record Output(String table, String name, AstNode term) {}

    static final RelationScope OPAQUE = new RelationScope(List.of(), false, List.of(), List.of());

    private static final Pattern NUMBERED = Pattern.compile(".*[_:]\\d+");

    static RelationScope of(TableScan scan) {
        List<Output> columns = scan.table.columns().stream()
                .map(name -> new Output("", name, ScanTerms.column(scan.alias, name)))
                .toList();
        return new RelationScope(columns, true, List.of(), List.of(scan));
    }

    /** A query's result. DuckDB numbers a name that repeats, and may so take over one that looks numbered. */
    static RelationScope selected(List<Output> outputs, List<TableScan> scans) {
        Set<String> seen = new HashSet<>();
        List<Output> firsts = new ArrayList<>(outputs);
        boolean repeats = firsts.removeIf(output -> !seen.add(output.name()));
        firsts.removeIf(output -> repeats && NUMBERED.matcher(output.name()).matches());
        return new RelationScope(firsts, !repeats, List.of(), scans);
    }

    RelationScope named(String alias) {
        List<Output> named = columns.stream()
                .map(column -> new Output(alias, column.name(), column.term()))
                .toList();
        return new RelationScope(columns, complete, named, scans);
    }

    /** The same column names, with nothing known of their values. */
    RelationScope withoutTerms() {
        return new RelationScope(blur(columns), complete, blur(qualified), List.of());
    }

    RelationScope withoutBareNames() {
        return new RelationScope(List.of(), false, qualified, scans);
    }

    /** Both sides' columns. One that they share by USING is the left's, or else the right's. */
    RelationScope beside(RelationScope right, List<String> shared, boolean sharedFromRight) {
        Stream<Output> own = columns.stream()
                .map(column -> sharedFromRight && shared.contains(column.name())
                        ? new Output("", column.name(), right.find(List.of(column.name())))
                        : column);
        return new RelationScope(
                Stream.concat(own, right.columns.stream().filter(column -> !shared.contains(column.name())))
                        .toList(),
                complete && right.complete,
                Stream.concat(qualified.stream(), right.qualified.stream()).toList(),
                Stream.concat(scans.stream(), right.scans.stream()).toList());
    }

    /** The query is known to be valid, so a name that is found here once can mean nothing else. */
    AstNode find(List<String> path) {
        List<Output> found = (path.size() == 1 ? columns : qualified)
                .stream()
                        .filter(column -> column.name().equals(path.get(path.size() - 1)))
                        .filter(column -> path.size() == 1 || column.table().equals(path.get(0)))
                        .toList();
        return path.size() <= 2 && found.size() == 1 ? found.get(0).term() : ScanTerms.UNKNOWN;
    }

    List<String> names() {
        return columns.stream().map(Output::name).toList();
    }

    /** Notes that only rows which make this term true are wanted. */
    void require(AstNode term) {
        for (TableScan scan : scans) {
            scan.conditions.addAll(ScanTerms.conjuncts(term));
        }
    }

    private static List<Output> blur(List<Output> outputs) {
        return outputs.stream()
                .map(column -> new Output(column.table(), column.name(), ScanTerms.UNKNOWN))
                .toList();
    }
}
