package dev.freshet.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Schema;
import dev.freshet.testing.ReleasedFixture;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The whole job on one real cluster, with Flink's RocksDB, into DuckDB. */
class PipelineJobTest {
    private static final String SALES = """
            name: sales
            sources:
              sales: {columns: {shop: int, amount: int}}
            steps:
              by_shop: {from: sales, aggregate: {by: [shop], values: {total: sum(amount)}}}
            tables:
              sale: {from: sales}
              by_shop: {from: by_shop}
            views:
              everything: {sql: select sum(total)::bigint as total from by_shop}
            """;

    @TempDir
    static Path scratch;

    private static LocalCluster cluster;

    @TempDir
    Path folder;

    private final JobWatcher watcher = new JobWatcher(System.out, System.err);

    @BeforeAll
    static void startCluster() throws Exception {
        cluster = new LocalCluster(
                new History(List.of())
                        .spec(History.ORDERED, JobSpec.DEFAULT_SHARDS, 4)
                        .layout(),
                scratch,
                true);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void aRandomGraphGivesTheTablesOfOneMachine(int parallelism) throws Exception {
        Random random = new Random(parallelism);
        History history = History.random(random, folder, 20, 60, 20);
        JobSpec spec = history.spec(History.randomPipeline(random, 6, 3), JobSpec.DEFAULT_SHARDS, parallelism);

        run(spec);

        requireTablesOfOneMachine(spec, history);
    }

    @Test
    void anOrderedSourceAndItsUnnestedJsonGiveTheTablesOfOneMachine() throws Exception {
        History history = History.random(new Random(6), folder, 12, 60, 20);
        JobSpec spec = history.spec("""
                name: history
                sources:
                  a: {key: [id], order_by: n, columns: {id: int, t: text, n: int}}
                  b: {key: [id], order_by: _source_time, columns: {id: int, t: text, n: int}}
                  c: {columns: {id: int, t: text, n: int}}
                  d: {key: [id], order_by: at, columns: {id: int, t: text, n: int, at: timestamp}}
                steps:
                  each: {from: a, unnest: {array: "'[' || id || ', [' || n || ']]'", as: item, index: line}}
                  items: {from: each, aggregate: {by: [item], values: {copies: count(*)}}}
                  labels: {from: d, select: [id, t]}
                tables: {items: {from: items}, b: {from: b}, labels: {from: labels}}
                """, JobSpec.DEFAULT_SHARDS, 2);

        run(spec);

        requireTablesOfOneMachine(spec, history);
    }

    @Test
    void stateOutlastsRescalesAndAMoveOfItsFolder() throws Exception {
        History history = History.random(new Random(5), folder, 30, 60, 20);

        run(history.part(0, 10).spec(History.ORDERED, JobSpec.DEFAULT_SHARDS, 2));
        run(history.part(10, 20).spec(History.ORDERED, JobSpec.DEFAULT_SHARDS, 4));
        Path moved = Files.move(folder.resolve("state"), folder.resolve("moved"));
        JobSpec all = history.spec(History.ORDERED, JobSpec.DEFAULT_SHARDS, 1);
        JobReport.Ending ending = cluster.run(intoDuckDb(all), moved, watcher);

        assertThat(ending.files().subList(0, 20)).allMatch(line -> line.endsWith("already loaded"));
        Tables expected = requireTablesOfOneMachine(all, history);
        assertThat(query(all, "select step, origin, reason, status from freshet_rejects"))
                .isEqualTo(expected.rejects());
    }

    @Test
    void theStateOfAReleaseGoesOn() throws Exception {
        Path pipeline = ReleasedFixture.unpack("flink", "shop", folder);
        Files.move(folder.resolve("data/warehouse.duckdb"), folder.resolve("warehouse.duckdb"));
        List<JobSpec.InputFile> lastRound = Stream.of("customers", "orders", "quotes")
                .map(source -> new JobSpec.InputFile(
                        source,
                        ReleasedFixture.file("shop/3-" + source + ".csv").toString()))
                .toList();
        JobSpec spec = JobSpec.of(pipeline, Map.of(), lastRound, JobSpec.DEFAULT_SHARDS, 2);

        cluster.run(intoDuckDb(spec), folder.resolve("data/flink"), watcher);

        ReleasedFixture.expectedTables("shop")
                .forEach((table, rows) -> assertThat(query(spec, "select * from " + table, PipelineJobTest::csvLine))
                        .as(table)
                        .containsExactlyInAnyOrderElementsOf(rows));
    }

    @Test
    void releasedStateThatACorrectedDefaultWouldMakeDriftNamesTheSettingsThatKeepIt() throws Exception {
        Path pipeline = ReleasedFixture.unpack("defaults-flink", "defaults", folder);
        Files.move(folder.resolve("data/warehouse.duckdb"), folder.resolve("warehouse.duckdb"));
        Path state = folder.resolve("data/flink");
        List<JobSpec.InputFile> orders = List.of(new JobSpec.InputFile(
                "orders", ReleasedFixture.file("defaults/2-orders.csv").toString()));
        JobSpec unedited = JobSpec.of(pipeline, Map.of(), orders, JobSpec.DEFAULT_SHARDS, 2);

        assertThat(failure(() -> cluster.run(intoDuckDb(unedited), state, watcher)))
                .hasMessageContainingAll("step shared", "`quotients: rounded`", "`timezone: UTC`", "`lateness: 0s`");

        Files.writeString(
                pipeline,
                Files.readString(pipeline)
                                .replace("size: 1h", "size: 1h, lateness: 0s")
                                .replace("size: 1d", "size: 1d, timezone: UTC")
                        + "quotients: rounded\n");
        JobSpec spec = JobSpec.of(pipeline, Map.of(), orders, JobSpec.DEFAULT_SHARDS, 2);
        cluster.run(intoDuckDb(spec), state, watcher);
        assertThat(query(spec, "select shares from total", PipelineJobTest::csvLine))
                .containsExactly("299999.70");
    }

    @Test
    void aFileIsRememberedAndStateThatDoesNotFitIsRefused() throws Exception {
        Path file = Files.writeString(folder.resolve("sales.csv"), "shop,amount\n1,10\n2,much\n");
        History sales = new History(List.of(new JobSpec.InputFile("sales", file.toString())));
        JobSpec spec = sales.spec(SALES, JobSpec.DEFAULT_SHARDS, 2);

        JobReport.Ending first = run(spec);
        Files.writeString(file, "1,5\n", StandardOpenOption.APPEND);
        JobReport.Ending second = run(spec);

        assertThat(first).isEqualTo(new JobReport.Ending(List.of(file + ": 2 rows, 1 rejected"), 1, null));
        assertThat(second).isEqualTo(new JobReport.Ending(List.of(file + ": grown: 1 new row"), 0, null));
        assertThat(query(spec, "select total from everything")).containsExactly("[15]");
        assertThat(failure(
                        () -> run(sales.spec(SALES.replace("sum(amount)", "max(amount)"), JobSpec.DEFAULT_SHARDS, 2))))
                .hasMessageContaining("not the pipeline that wrote the job's state")
                .hasMessageContaining("step by_shop");
        assertThat(failure(() -> cluster.run(intoDuckDb(spec), folder.resolve("no state"), watcher)))
                .hasMessageContaining("older copy");
        assertThat(query(spec, "select * from sale")).containsExactly("[1, 10]", "[1, 5]");
    }

    @Test
    void aMendedFileAddsItsMendedLinesAndAnEditedOneIsRefused() throws Exception {
        Path file = Files.writeString(folder.resolve("sales.csv"), "shop,amount\n1,10\n2,much\n3,5\n");
        JobSpec.InputFile input = new JobSpec.InputFile(
                "sales", file.toString(), folder.resolve("sent-rows").toString(), false);
        JobSpec spec = new History(List.of(input)).spec(SALES, JobSpec.DEFAULT_SHARDS, 2);
        run(spec);

        Files.writeString(file, "shop,amount\n1,10\n2,20\n3,5\n");
        assertThat(run(spec).files()).containsExactly(file + ": mended: 1 new row");
        Files.writeString(file, "shop,amount\n1,11\n2,20\n3,5\n");
        assertThat(failure(() -> run(spec))).hasMessageContaining("--as-new");

        assertThat(query(spec, "select total from everything")).containsExactly("[35]");
    }

    @Test
    void aRowThatTheDatabaseRefusesHasItsFileAndLine() throws Exception {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));
                Statement statement = duck.createStatement()) {
            statement.execute("CREATE TABLE sale (shop INT, amount INT CHECK (amount > 0))");
        }
        Path file = Files.writeString(folder.resolve("sales.csv"), "shop,amount\n1,10\n2,-1\n3,5\n");
        JobSpec spec = new History(List.of(new JobSpec.InputFile("sales", file.toString())))
                .spec(
                        SALES.replace("sale: {from: sales", "sale: {on_refusal: reject, from: sales"),
                        JobSpec.DEFAULT_SHARDS,
                        2);

        run(spec);

        assertThat(query(spec, "select origin from freshet_rejects")).containsExactly("[" + file + ":3]");
    }

    @Test
    void theJobItselfRefusesWhatCannotKeepItsMeaning() {
        JobSpec spec = new History(List.of())
                .spec(SALES.replace("{columns:", "{max_rejects: 5, columns:"), JobSpec.DEFAULT_SHARDS, 1);

        assertThat(failure(spec::check)).hasMessageContaining("Flink has no replays");
    }

    private JobReport.Ending run(JobSpec spec) throws Exception {
        return cluster.run(intoDuckDb(spec), folder.resolve("state"), watcher);
    }

    private JobSpec intoDuckDb(JobSpec spec) {
        return spec.to(new WarehouseDestination.AsWritten("jdbc:duckdb:" + folder.resolve("warehouse.duckdb")));
    }

    private Tables requireTablesOfOneMachine(JobSpec spec, History history) {
        Tables expected = Tables.ofOneMachine(spec.layout().plan(), history.entries(false));
        assertThat(expected.rows().values()).anyMatch(rows -> rows.size() > 1);
        expected.rows()
                .forEach((table, rows) -> assertThat(query(spec, "select * from " + table))
                        .as(table)
                        .isEqualTo(rows));
        return expected;
    }

    private static String csvLine(RowPack rows, int row) {
        return IntStream.range(0, rows.schema().size())
                .mapToObj(rows::column)
                .map(column -> column.isNull(row) ? "" : TextFormatter.format(column, row))
                .collect(Collectors.joining(","));
    }

    private List<String> query(JobSpec spec, String sql) {
        return query(spec, sql, (rows, row) -> rows.values(row).toString());
    }

    private List<String> query(JobSpec spec, String sql, BiFunction<RowPack, Integer, String> spelling) {
        List<String> found = new ArrayList<>();
        Plan plan = spec.layout().plan();
        DatabaseSettings settings = new DatabaseSettings(
                null,
                null,
                null,
                folder.resolve("warehouse.duckdb"),
                plan.pipeline().name(),
                plan.tableSpecs(),
                List.of(),
                1);
        try (Warehouse warehouse = JdbcWarehouse.openToQuery(settings)) {
            warehouse.query(sql, new ResultSink() {
                @Override
                public void columns(Schema schema) {}

                @Override
                public void rows(RowPack rows) {
                    IntStream.range(0, rows.size()).forEach(row -> found.add(spelling.apply(rows, row)));
                }
            });
        }
        return found.stream().sorted().toList();
    }

    private static FreshetException failure(ThrowingCallable work) {
        return FlinkFailures.explain(assertThatThrownBy(work).actual());
    }
}
