package dev.freshet.connectors.mysql;

import static dev.freshet.records.Messages.quote;
import static java.util.stream.Collectors.joining;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.SourceSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table as the server has it now, seen through a source.
 *
 * @param columns one for each of the source's, in the source's order
 * @param width the number of all the table's columns
 * @param rangeKey the places in {@code columns} of a unique index that is the source's key, in the index's order; empty
 *     if there is none, and the table can only be read whole
 * @param decoders by name, for the character sets of {@code columns} that are not UTF-8
 */
record Table(
        TableName name,
        SourceSpec source,
        List<TableColumn> columns,
        int width,
        List<Integer> rangeKey,
        Map<String, TextDecoder> decoders) {
    private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

    /** Throws if the table is missing, or lacks a column of the source. */
    static Table describe(Server server, TableName asked, SourceSpec source) {
        TableName name = server
                .query(
                        "SELECT table_schema, table_name FROM information_schema.tables" + OF_TABLE
                                + " AND table_type = 'BASE TABLE'",
                        asked.database(),
                        asked.table())
                .stream()
                .map(row -> new TableName(row.get(0), row.get(1)))
                .findFirst()
                .orElseThrow(() -> unfit(
                        source,
                        server.address() + " has no table " + asked
                                + " that this user may SELECT; check the name and the grants"));
        List<TableColumn> all = new ArrayList<>();
        for (List<String> row : server.query(
                "SELECT " + TableColumn.CATALOG + " FROM information_schema.columns" + OF_TABLE
                        + " ORDER BY ordinal_position",
                name.database(),
                name.table())) {
            all.add(TableColumn.of(all.size(), row));
        }
        List<TableColumn> columns = source.schema().names().stream()
                .map(wanted -> find(wanted, all, name, source))
                .map(column -> column.withLabels(
                        Labels.of(server, name, column).orElseThrow(() -> unreadable(column, name, source))))
                .toList();
        Map<String, TextDecoder> decoders = new HashMap<>();
        for (TableColumn column : columns) {
            if (!Charsets.needsNoDecoding(column.charset())) {
                decoders.put(
                        column.charset(),
                        server.charsets()
                                .decoder(column.charset())
                                .orElseThrow(() -> unreadable(column, name, source)));
            }
        }
        return new Table(name, source, columns, all.size(), rangeKey(server, name, source, columns), decoders);
    }

    /** The query for all rows, in the form of {@link RowImage}. */
    String select() {
        return "SELECT " + columns.stream().map(TableColumn::selection).collect(joining(", ")) + " FROM " + name.sql();
    }

    List<Integer> ordinals() {
        return columns.stream().map(TableColumn::ordinal).toList();
    }

    private static TableColumn find(String wanted, List<TableColumn> all, TableName table, SourceSpec source) {
        TableColumn column = all.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(wanted))
                .findAny()
                .orElseThrow(() -> unfit(
                        source,
                        table + " has no column " + quote(wanted)
                                + "; put it back, or take it out of the pipeline"
                                + Messages.nearest(
                                                wanted,
                                                all.stream()
                                                        .map(TableColumn::name)
                                                        .toList())
                                        .map(nearest -> ", or name " + quote(nearest))
                                        .orElse("")));
        if (column.kind() == TableColumn.Kind.OTHER) {
            throw unreadable(column, table, source);
        }
        return column;
    }

    private static FreshetException unreadable(TableColumn column, TableName table, SourceSpec source) {
        return unfit(
                source,
                "column " + quote(column.name()) + " of " + table + " has a type or character set that cannot"
                        + " be read; leave it out, or follow a generated column that turns it into utf8mb4 text");
    }

    private static List<Integer> rangeKey(Server server, TableName name, SourceSpec source, List<TableColumn> columns) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        Map<String, List<Integer>> indexes = new LinkedHashMap<>();
        for (List<String> part : server.query(
                "SELECT index_name, column_name, sub_part, nullable FROM information_schema.statistics" + OF_TABLE
                        + " AND non_unique = 0 ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
                name.database(),
                name.table())) {
            int column = names.indexOf(part.get(1));
            boolean usable = column >= 0
                    && part.get(2).isEmpty()
                    && part.get(3).isEmpty()
                    && columns.get(column).hasExactLiterals();
            indexes.computeIfAbsent(part.get(0), index -> new ArrayList<>()).add(usable ? column : -1);
        }
        Set<Integer> key = source.key().stream().map(source.schema()::indexOf).collect(Collectors.toSet());
        return indexes.values().stream()
                .filter(index -> Set.copyOf(index).equals(key))
                .findFirst()
                .orElse(List.of());
    }

    private static FreshetException unfit(SourceSpec source, String finding) {
        return new FreshetException(Fault.INPUT, "source " + source.name() + ": " + finding);
    }
}
