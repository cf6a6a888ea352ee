package dev.freshet.connectors.mysql.schema;

import static dev.freshet.records.Messages.quote;
import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.schema.ColumnLayout.Slot;
import dev.freshet.connectors.mysql.schema.ColumnLayout.Tail;
import dev.freshet.connectors.mysql.server.ServerCharsets;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.connectors.mysql.server.TextDecoder;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.SourceSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A table as the server has it now, seen through a source.
 *
 * @param columns one for each of the source's, in the source's order
 * @param layout of all the columns that the user may see
 * @param rangeKey the places in {@code columns} of a unique index that is the source's key, in the index's order; empty
 *     if there is none, and the table can only be read whole
 * @param decoders by name, for the character sets of {@code columns} that are not UTF-8
 * @param formulas of all the table's generated columns, if one of them is followed
 * @param rowEnd the column that tells the current rows of a system-versioned table from its history
 */
public record SourceTable(
        TableName name,
        SourceSpec source,
        List<TableColumn> columns,
        ColumnLayout layout,
        List<Integer> rangeKey,
        Map<String, TextDecoder> decoders,
        List<String> formulas,
        Optional<TableColumn> rowEnd) {
    private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

    /** One column of an index. Its name is empty for an expression. */
    private record IndexPart(String index, String column, boolean unique, boolean wholeAndRequired, boolean hashed) {
        boolean hasHiddenColumn() {
            return hashed || column.isEmpty();
        }
    }

    /** Throws if the table is missing, or lacks a column of the source. It waits for DDL that is being committed. */
    public static SourceTable describe(SourceServer server, TableName asked, SourceSpec source) {
        // Unlike the catalog, SHOW waits for the table's metadata lock. The first is refused under grants of single
        // columns.
        boolean seesAllColumns = server.permits("SHOW CREATE TABLE " + asked.sql());
        if (!seesAllColumns) {
            server.permits("SHOW COLUMNS FROM " + asked.sql());
        }
        List<String> entry = server
                .query(
                        "SELECT table_schema, table_name, table_type, FLOOR(COALESCE(UNIX_TIMESTAMP(create_time), 0))"
                                + " FROM information_schema.tables" + OF_TABLE
                                + " AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')",
                        asked.database(),
                        asked.table())
                .stream()
                .findFirst()
                .orElseThrow(() -> unfit(
                        source,
                        server.address() + " has no table " + asked
                                + " that this user may SELECT; check the name and the grants"));
        TableName name = new TableName(entry.get(0), entry.get(1));
        boolean versioned = entry.get(2).equals("SYSTEM VERSIONED");
        List<TableColumn> all = server
                .query(
                        "SELECT " + TableColumn.CATALOG + " FROM information_schema.columns" + OF_TABLE
                                + " ORDER BY ordinal_position",
                        name.database(),
                        name.table())
                .stream()
                .map(TableColumn::of)
                .toList();
        List<TableColumn> columns = source.schema().names().stream()
                .map(wanted -> find(wanted, all, name, source))
                .map(column -> column.withLabels(
                        EnumLabels.of(server, name, column).orElseThrow(() -> unreadable(column, name, source))))
                .toList();
        List<IndexPart> indexes = indexParts(server, name);
        Tail tail = !seesAllColumns
                ? Tail.UNKNOWN
                : versioned || indexes.stream().anyMatch(IndexPart::hasHiddenColumn) ? Tail.HIDDEN : Tail.NONE;
        Optional<TableColumn> rowEnd = all.stream()
                .filter(TableColumn::isRowEnd)
                .findAny()
                .or(() -> versioned ? Optional.of(TableColumn.implicitRowEnd()) : Optional.empty());
        return new SourceTable(
                name,
                source,
                columns,
                layout(all, columns, tail, Long.parseLong(entry.get(3))),
                rangeKey(indexes, source, columns, rowEnd),
                decoders(server, name, source, columns),
                columns.stream().allMatch(column -> column.formula().isEmpty())
                        ? List.of()
                        : all.stream().map(TableColumn::formula).toList(),
                rowEnd);
    }

    /** The query for all rows, in the form of {@code RowImage}. */
    public String select() {
        return "SELECT " + columns.stream().map(TableColumn::selection).collect(joining(", ")) + " FROM " + name.sql();
    }

    boolean follows(String column) {
        return columns.stream().anyMatch(followed -> followed.name().equalsIgnoreCase(column));
    }

    /** Whether a followed column may be computed from this one. */
    boolean feedsFollowedFormula(String column) {
        String quoted = TableName.quoted(column).toLowerCase(Locale.ROOT);
        return formulas.stream()
                .anyMatch(formula -> formula.toLowerCase(Locale.ROOT).contains(quoted));
    }

    private static ColumnLayout layout(List<TableColumn> all, List<TableColumn> followed, Tail tail, long alteredAt) {
        List<Slot> slots = all.stream()
                .map(column -> followed.stream()
                        .filter(candidate -> candidate.ordinal() == column.ordinal())
                        .findAny()
                        .map(Slot::followed)
                        .orElseGet(() -> Slot.named(column.name())))
                .toList();
        return ColumnLayout.of(all.stream().map(TableColumn::ordinal).toList(), slots, tail, alteredAt);
    }

    private static Map<String, TextDecoder> decoders(
            SourceServer server, TableName name, SourceSpec source, List<TableColumn> columns) {
        Map<String, TextDecoder> decoders = new HashMap<>();
        for (TableColumn column : columns) {
            if (!ServerCharsets.needsNoDecoding(column.charset())) {
                decoders.put(
                        column.charset(),
                        server.charsets()
                                .decoder(column.charset())
                                .orElseThrow(() -> unreadable(column, name, source)));
            }
        }
        return decoders;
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

    public static FreshetException unreadable(TableColumn column, TableName table, SourceSpec source) {
        return unfit(
                source,
                "column " + quote(column.name()) + " of " + table + " has a type or character set that cannot"
                        + " be read; leave it out, or follow a generated column that turns it into utf8mb4 text");
    }

    private static List<IndexPart> indexParts(SourceServer server, TableName name) {
        return server
                .query(
                        "SELECT index_name, column_name, non_unique, sub_part, nullable, index_type"
                                + " FROM information_schema.statistics" + OF_TABLE
                                + " ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
                        name.database(),
                        name.table())
                .stream()
                .map(row -> new IndexPart(
                        row.get(0),
                        row.get(1),
                        row.get(2).equals("0"),
                        row.get(3).isEmpty() && row.get(4).isEmpty(),
                        row.get(5).equals("HASH")))
                .toList();
    }

    private static List<Integer> rangeKey(
            List<IndexPart> parts, SourceSpec source, List<TableColumn> columns, Optional<TableColumn> rowEnd) {
        List<String> names = columns.stream().map(TableColumn::name).toList();
        Map<String, List<Integer>> indexes = new LinkedHashMap<>();
        for (IndexPart part : parts) {
            // All current rows have the same ROW END.
            if (part.unique()
                    && rowEnd.filter(end -> end.name().equals(part.column())).isEmpty()) {
                int column = names.indexOf(part.column());
                boolean usable = column >= 0
                        && part.wholeAndRequired()
                        && columns.get(column).hasExactLiterals();
                indexes.computeIfAbsent(part.index(), index -> new ArrayList<>())
                        .add(usable ? column : -1);
            }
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
