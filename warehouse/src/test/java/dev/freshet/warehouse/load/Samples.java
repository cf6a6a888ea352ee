package dev.freshet.warehouse.load;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.DatabaseSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Tables and rows that the tests of the loader and of the services share. */
public final class Samples {
    public static final String PIPELINE = "shop";
    public static final String LOG_ID = "log-1";
    public static final GroupSpec GROUP = GroupSpec.withDefaults(GroupSpec.DEFAULT_NAME);
    public static final TableSpec SALES =
            table("sales", TableSpec.Writes.APPENDS, List.of(), "id: bigint", "note: text");
    public static final TableSpec STOCK =
            table("stock", TableSpec.Writes.CHANGES, List.of("item"), "item: varchar(20)", "count: bigint");
    public static final List<TableSpec> TABLES = List.of(SALES, STOCK);

    private Samples() {}

    public static TableSpec table(String name, TableSpec.Writes writes, List<String> key, String... columns) {
        return new TableSpec(
                name,
                Schema.parse(columns),
                key,
                writes,
                GROUP.name(),
                TableSpec.Existing.REFUSE,
                TableSpec.OnRefusal.HALT,
                false);
    }

    public static TableSpec openTable(String name, String... columns) {
        return new TableSpec(
                name,
                Schema.parse(columns),
                List.of(),
                TableSpec.Writes.APPENDS,
                GROUP.name(),
                TableSpec.Existing.APPEND,
                TableSpec.OnRefusal.HALT,
                true);
    }

    public static DatabaseSettings warehouse(Path folder, List<TableSpec> tables) {
        return new DatabaseSettings(
                null, null, null, folder.resolve("warehouse.duckdb"), PIPELINE, tables, List.of(), 2);
    }

    public static LoadSettings load(Path scratch, GroupSpec group, List<TableSpec> tables) {
        return LoadSettings.of(PIPELINE, LOG_ID, group, tables, scratch);
    }

    public static PackBuilder pack(TableSpec table) {
        return new PackBuilder(table.schema());
    }

    /** Rows of {@link #SALES} with ids from {@code first} on. */
    public static RowPack sales(long first, int count) {
        PackBuilder rows = pack(SALES);
        for (long id = first; id < first + count; id++) {
            rows.add(id, "sale " + id);
        }
        return rows.build();
    }

    public static List<List<Object>> rows(RowPack pack) {
        return IntStream.range(0, pack.size()).mapToObj(pack::values).toList();
    }
}
