package dev.freshet.warehouse.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.net.Secret;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TestDatabase;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.duckdb.DuckDatabase;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** An empty database, with a warehouse on it and a staging area's side of the conversation. */
public final class Rig implements AutoCloseable {
    static final String LOG = "log-1";
    static final String GROUP = GroupSpec.DEFAULT_NAME;

    /** Enough rows for a pack to go by LOAD DATA. */
    static final int MANY = 50;

    final TestDatabase server;
    Warehouse warehouse;
    long fence;
    long position;

    private final Setup setup;
    private final Path file;
    private final List<AutoCloseable> opened = new ArrayList<>();

    public Rig(Setup setup, Path folder) {
        this.setup = setup;
        this.file = folder.resolve("warehouse.duckdb");
        this.server = setup.flavor == null
                ? null
                : DatabaseServer.shared(setup.flavor).newDatabase();
    }

    static TableSpec keyed(String name, List<String> key, String... columns) {
        return table(name, key, TableSpec.Writes.CHANGES, columns);
    }

    static TableSpec latestWins(TableSpec table) {
        return table(
                table.name(),
                table.key(),
                TableSpec.Writes.UPSERTS,
                table.schema().fields().stream()
                        .map(field -> field.name() + ": " + field.declaration())
                        .toArray(String[]::new));
    }

    static TableSpec keyless(String name, String... columns) {
        return table(name, List.of(), TableSpec.Writes.APPENDS, columns);
    }

    static TableSpec with(TableSpec table, TableSpec.Existing existing, TableSpec.OnRefusal onRefusal, boolean open) {
        return new TableSpec(
                table.name(), table.schema(), table.key(), table.writes(), table.group(), existing, onRefusal, open);
    }

    static TableSpec appending(TableSpec table) {
        return with(table, TableSpec.Existing.APPEND, table.onRefusal(), table.open());
    }

    static TableSpec rejecting(TableSpec table) {
        return with(table, table.existing(), TableSpec.OnRefusal.REJECT, table.open());
    }

    static PackBuilder pack(TableSpec table) {
        return new PackBuilder(table.schema());
    }

    /** Rows for a table of a number and a text, such as (100, "v100"), that are only there to fill a pack. */
    static PackBuilder filler(TableSpec table, int firstId) {
        PackBuilder rows = pack(table);
        IntStream.range(firstId, firstId + MANY).forEach(id -> rows.add(id, "v" + id));
        return rows;
    }

    static RowPack keys(TableSpec table, Object... singleColumnKeys) {
        PackBuilder keys = new PackBuilder(Part.keySchema(table));
        Arrays.stream(singleColumnKeys).forEach(key -> keys.add(key));
        return keys.build();
    }

    static void assertFails(WarehouseException.Kind kind, Runnable call, String... words) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        WarehouseException.class,
                        failure -> assertThat(failure.kind())
                                .as(failure.getMessage())
                                .isEqualTo(kind))
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("\n");
    }

    String url() {
        return server == null ? null : server.url() + (setup.bulk ? "" : "&allowLoadLocalInfile=false");
    }

    DatabaseSettings settings(String url, String pipeline, TableSpec... tables) {
        return new DatabaseSettings(
                url == null ? null : new Secret(url), null, null, file, pipeline, List.of(tables), List.of(), 2);
    }

    Warehouse open(DatabaseSettings settings) {
        Warehouse another = JdbcWarehouse.open(settings);
        opened.add(another);
        return another;
    }

    /** Opens and claims, as a start or a restart does. */
    Claim start(TableSpec... tables) {
        return startAt(url(), tables);
    }

    Claim startAt(String url, TableSpec... tables) {
        warehouse = open(settings(url, "shop", tables));
        Claim claim = warehouse.claim(GROUP, LOG, Long.MAX_VALUE);
        fence = claim.fence();
        position = claim.position();
        return claim;
    }

    Commit next() {
        return new Commit(GROUP, LOG, position, position + 1, fence, 1_800_000_000_000_001L + position);
    }

    CommitResult commit(Part... parts) {
        CommitResult result = warehouse.commit(next(), List.of(parts));
        position++;
        return result;
    }

    /** Runs statements behind the warehouse's back. */
    void execute(String... statements) {
        if (server != null) {
            server.execute(statements);
            return;
        }
        try (WarehouseDatabase duck = DuckDatabase.open(file, true);
                JdbcTransaction transaction = duck.begin()) {
            for (String sql : statements) {
                transaction.execute(sql);
            }
            transaction.commit();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }

    Result query(String sql) {
        Result result = new Result();
        warehouse.query(sql, result);
        return result;
    }

    /** Each row as its values with {@code |} between them. */
    List<String> rows(String sql) {
        return query(sql).lines();
    }

    Result rejects() {
        Result result = new Result();
        warehouse.rejects(result);
        return result;
    }

    /** Closes every warehouse, and keeps the database. */
    void stop() throws Exception {
        for (AutoCloseable closeable : opened) {
            closeable.close();
        }
        opened.clear();
    }

    @Override
    public void close() throws Exception {
        stop();
        if (server != null) {
            server.close();
        }
    }

    private static TableSpec table(String name, List<String> key, TableSpec.Writes writes, String... columns) {
        return new TableSpec(
                name,
                Schema.parse(columns),
                key,
                writes,
                GROUP,
                TableSpec.Existing.REFUSE,
                TableSpec.OnRefusal.HALT,
                false);
    }
}
