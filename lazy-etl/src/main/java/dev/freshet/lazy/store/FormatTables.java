package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.lazy.plan.LazyTable;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One format's tables: those in the store, and the four views on them that users see. */
final class FormatTables {
    static final Field FILE_ID = new Field("file_id", Type.BIGINT, true);
    private static final List<String> OF_FILES = List.of("file_id", "uri", "file_size", "file_modified");

    final Format format;

    final RecordTable records;

    /** The data's columns as the format names them. */
    final Schema data;

    /** What the cache holds: the file, the record, then the data under names that clash with none of the metadata. */
    final Schema rows;

    private final Map<String, String> pathColumns = new LinkedHashMap<>();

    FormatTables(Format format, Schema data, List<String> uris) {
        this.format = format;
        this.records = new RecordTable(format);
        this.data = data;
        Set<String> taken = new HashSet<>(OF_FILES);
        taken.addAll(format.recordColumns().names());
        taken.addAll(List.of("first_time", "last_time", "record_count"));
        // These are named first, since the data's columns may not be known yet.
        PathColumns.of(uris).forEach((name, sql) -> pathColumns.put(unused(name, "_in_path", taken), sql));
        List<Field> fields =
                new ArrayList<>(List.of(FILE_ID, format.recordColumns().field(0)));
        data.fields().forEach(field -> fields.add(field.named(unused(field.name(), "_in_file", taken))));
        this.rows = new Schema(fields);
    }

    static RowPack withFileId(long fileId, RowPack pack, Schema schema) {
        List<Column> columns = new ArrayList<>(schema.size());
        columns.add(Column.constant(Type.BIGINT, fileId, pack.size()));
        columns.addAll(pack.columns());
        return RowPack.of(schema, columns, pack.size());
    }

    static String cacheOf(String format) {
        return "store." + format + "_cache";
    }

    String cache() {
        return cacheOf(format.name());
    }

    /** A row for each record, with all the metadata there is. */
    String index() {
        return "metadata." + format.name();
    }

    void create(StoreDatabase database) throws SQLException {
        records.createIfMissing(database);
        database.createIfMissing(cache(), rows);
        String name = format.name();
        String paths = pathColumns.entrySet().stream()
                .map(column -> ", " + column.getValue() + " AS " + DuckNames.quote(column.getKey()))
                .collect(Collectors.joining());
        String files =
                "(SELECT file_id, uri, size AS file_size, make_timestamp(modified_nanos // 1000) AS file_modified"
                        + paths + " FROM store.files WHERE format = '" + name + "')";
        String shared = format.sharedColumns().stream()
                .map(column -> ", CASE WHEN min(%1$s) = max(%1$s) THEN min(%1$s) END AS %1$s".formatted(column))
                .collect(Collectors.joining());
        String span = format.axis()
                .map(axis -> ", min(" + axis.least() + ") AS first_time, max(" + axis.greatest() + ") AS last_time")
                .orElse("");
        String summary = "(SELECT file_id" + shared + span + ", count(*) AS record_count FROM " + name
                + ".records GROUP BY file_id)";
        database.execute(String.join(
                ";\n",
                "CREATE SCHEMA IF NOT EXISTS metadata",
                "CREATE SCHEMA IF NOT EXISTS " + name,
                view(name + ".records", records.select()),
                view(index(), "FROM " + files + " JOIN " + name + ".records USING (file_id)"),
                view(name + ".files", "FROM " + files + " JOIN " + summary + " USING (file_id)"),
                view(name + ".data", "FROM " + cache()),
                view(
                        name + ".dataview",
                        "FROM " + index() + " JOIN " + name + ".data USING (file_id, record_offset)")));
    }

    /** Points the {@code data} view at another query. This is all that the rewrite of a query's plan changes. */
    void readDataFrom(String query, StoreDatabase database) throws SQLException {
        database.execute(view(format.name() + ".data", query));
    }

    Map<String, LazyTable> describe() {
        List<String> ofFiles = concat(OF_FILES, List.copyOf(pathColumns.keySet()));
        List<String> summary = concat(
                format.sharedColumns(),
                format.axis().isPresent()
                        ? List.of("first_time", "last_time", "record_count")
                        : List.of("record_count"));
        List<String> ofData = rows.names().stream().map(DuckNames::fold).toList();
        List<String> values = ofData.subList(2, ofData.size());
        Map<String, LazyTable> tables = new LinkedHashMap<>();
        addMetadata("files", concat(ofFiles, summary), tables);
        addMetadata(
                "records",
                concat(List.of(FILE_ID.name()), format.recordColumns().names()),
                tables);
        addData("data", ofData, values, tables);
        addData("dataview", concat(concat(ofFiles, format.recordColumns().names()), values), values, tables);
        return tables;
    }

    private void addMetadata(String name, List<String> columns, Map<String, LazyTable> tables) {
        String path = format.name() + "." + name;
        tables.put(path, new LazyTable(format.name(), columns, Set.of(), path, false, null));
    }

    private void addData(String name, List<String> columns, List<String> values, Map<String, LazyTable> tables) {
        tables.put(
                format.name() + "." + name,
                new LazyTable(
                        format.name(),
                        columns,
                        Set.copyOf(values),
                        index(),
                        true,
                        format.axis().orElse(null)));
    }

    private static String view(String name, String query) {
        return "CREATE OR REPLACE VIEW " + name + " AS " + query;
    }

    private static String unused(String name, String suffix, Set<String> taken) {
        return taken.add(DuckNames.fold(name)) ? name : unused(name + suffix, suffix, taken);
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
