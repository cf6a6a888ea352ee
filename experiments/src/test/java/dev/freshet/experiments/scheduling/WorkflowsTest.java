package dev.freshet.experiments.scheduling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class WorkflowsTest {
    private static final double SCALE = 0.002;
    private static final double SELECTIVITY = 0.8;
    private static final int ENTRY_ROWS = 1_000;

    private static Path folder;

    @BeforeAll
    static void keepDataIn(@TempDir Path temporary) {
        folder = temporary;
    }

    @ParameterizedTest
    @EnumSource(WorkflowShape.class)
    void everyTableEqualsSqlUnderEveryPolicy(WorkflowShape workflow) throws Exception {
        Plan plan = workflow.plan(SELECTIVITY);
        Tables expected = bySql(workflow, plan);
        Workload workload = Workload.read(plan, WorkflowsTest::file, ENTRY_ROWS);
        for (Policy policy : Policy.values()) {
            Tables actual = new Tables();
            workload.run(new EngineSettings(policy, 2, 100, Duration.ofMillis(1), 1 << 20), actual);
            for (TableSpec table : plan.tableSpecs()) {
                assertThat(actual.rows(table.name()))
                        .as("%s under %s", table.name(), policy)
                        .isNotEmpty()
                        .isEqualTo(expected.rows(table.name()));
            }
        }
    }

    @Test
    void queriesGiveTheSameTablesFromCopiesButHoldMoreMemory() throws Exception {
        Tables shared = new Tables();
        Tables copied = new Tables();
        long sharedBytes = peakBytes(PartTotalQueries.sharing(10), shared);
        assertThat(peakBytes(PartTotalQueries.copying(10), copied)).isGreaterThan(5 * sharedBytes);
        for (TableSpec table : PartTotalQueries.sharing(10).tableSpecs()) {
            assertThat(copied.rows(table.name())).isNotEmpty().isEqualTo(shared.rows(table.name()));
        }
    }

    private static long peakBytes(Plan plan, Tables tables) throws IOException, InterruptedException {
        return Workload.read(plan, WorkflowsTest::file, ENTRY_ROWS)
                .run(EngineSetup.ONE_WORKER.settings(Policy.ROUND_ROBIN), tables)
                .statistics()
                .peakQueueBytes();
    }

    private static Tables bySql(WorkflowShape workflow, Plan plan) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = connection.createStatement()) {
            for (SourceSpec source : plan.sources()) {
                String columns = source.schema().fields().stream()
                        .map(field -> field.name() + "::" + field.type() + " as " + field.name())
                        .collect(joining(", "));
                sql.execute("create table " + source.name() + " as select " + columns + " from read_csv("
                        + sql.enquoteLiteral(file(source.name()).toString()) + ", delim = '|', all_varchar = true)");
            }
            sql.execute("set variable selectivity = " + SELECTIVITY);
            sql.execute(script("common"));
            sql.execute(script(workflow.toString()));
            Tables tables = new Tables();
            for (TableSpec table : plan.tableSpecs()) {
                read(sql, table, tables);
            }
            return tables;
        }
    }

    private static void read(Statement sql, TableSpec table, Tables into) throws SQLException {
        List<String> columns = table.schema().names();
        try (ResultSet rows = sql.executeQuery("select " + String.join(", ", columns) + " from " + table.name())) {
            while (rows.next()) {
                List<@Nullable Object> values = new ArrayList<>();
                for (int column = 1; column <= columns.size(); column++) {
                    values.add(rows.getObject(column));
                }
                into.add(table.name(), values, 1);
            }
        }
    }

    private static String script(String name) throws IOException {
        try (InputStream text = Objects.requireNonNull(WorkflowsTest.class.getResourceAsStream(name + ".sql"))) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private static Path file(String table) throws IOException {
        return TpchFiles.in(folder, table, SCALE);
    }
}
