package dev.freshet.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.pipeline.PipelineException;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.testing.RandomGraph;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random graphs over random histories: every way of running them gives the same changes, and the tables that these
 * leave equal DuckDB's SQL over the final rows. Set {@code freshet.pipelines} to try more of them.
 */
class RandomPipelinesTest {
    private static final int PIPELINES = Integer.getInteger("freshet.pipelines", 50);

    private static final String[] TEXTS = {null, "x", "x ", "X", "y", "y", ""};
    private static final String[] WHOLE_NUMBERS = {null, "-2", "0", "1", "1", "2", "3"};
    private static final String[] DECIMALS = {null, "-0.25", "0", "1", "1", "2", "2.75"};

    @TempDir
    Path scratch;

    @Test
    void everyScheduleGivesWhatBatchSqlGives() throws SQLException, InterruptedException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = duck.createStatement()) {
            for (int seed = 0; seed < PIPELINES; seed++) {
                Random random = new Random(seed * 7919L);
                RandomGraph graph = new RandomGraph(random, 2 + random.nextInt(7));
                List<RandomGraph.Relation> tables = tables(graph, random);
                try {
                    compare(graph, tables, random, sql);
                } catch (SQLException | RuntimeException | AssertionError e) {
                    throw new AssertionError("seed " + seed + ":\n" + graph.steps() + e.getMessage(), e);
                }
            }
        }
    }

    private void compare(RandomGraph graph, List<RandomGraph.Relation> tables, Random random, Statement sql)
            throws SQLException, InterruptedException {
        Scenario scenario = Scenario.of(pipeline(graph, tables));
        load(history(scenario, random), sql);
        for (String statement : graph.statements()) {
            sql.execute(statement);
        }
        Results results = scenario.run();
        for (EngineSettings.Policy policy : EngineSettings.Policy.values()) {
            EngineSettings settings =
                    Scenario.settings(policy, 1 + random.nextInt(4), 1 + random.nextInt(9), 1L << random.nextInt(24));
            assertThat(scenario.run(settings)).as("under %s", settings).isEqualTo(results);
            scenario.requireSameOffline(results, settings, 4_096L << random.nextInt(10), scratch, settings.toString());
        }
        for (RandomGraph.Relation table : tables) {
            assertThat(results.table(table.name()).stream().map(RandomPipelinesTest::withoutTrailingZeros))
                    .as("table %s", table.name())
                    .containsExactlyInAnyOrderElementsOf(query(table, sql));
        }
    }

    /**
     * The last step and some others, so that a few columns go unread. One that the planner finds a key for is a table
     * as it is, which makes {@link Results} check that key.
     */
    private static List<RandomGraph.Relation> tables(RandomGraph graph, Random random) {
        List<RandomGraph.Relation> tables = new ArrayList<>();
        for (RandomGraph.Relation relation : graph.relations()) {
            if (random.nextInt(3) == 0
                    || relation.equals(graph.relations().get(graph.relations().size() - 1))) {
                tables.add(canBeTable(graph, relation) ? relation : graph.counted(relation));
            }
        }
        return tables;
    }

    private static boolean canBeTable(RandomGraph graph, RandomGraph.Relation relation) {
        try {
            Scenario.plan(pipeline(graph, List.of(relation)));
            return true;
        } catch (PipelineException e) {
            assertThat(e).as(graph.steps()).hasMessageContaining("no key tells them apart");
            return false;
        }
    }

    private static String pipeline(RandomGraph graph, List<RandomGraph.Relation> tables) {
        return RandomGraph.SOURCES
                + graph.steps()
                + tables.stream()
                        .map(table -> "  %1$s: {from: %1$s}\n".formatted(table.name()))
                        .collect(joining("", "tables:\n", ""));
    }

    /** Logs inserts, updates and deletes, and returns the rows that they leave. */
    private static Collection<Scenario.Change> history(Scenario scenario, Random random) {
        Map<String, Scenario.Change> current = new LinkedHashMap<>();
        for (int position = 0; position < 10; position++) {
            Scenario.Change[] changes = new Scenario.Change[1 + random.nextInt(9)];
            for (int i = 0; i < changes.length; i++) {
                String source = any(random, "a", "a", "b", "b", "c");
                int id = random.nextInt(6);
                String key = source.equals("c") ? position + "." + i : source + id;
                if (current.containsKey(key) && random.nextInt(3) == 0) {
                    changes[i] = Scenario.delete(source, id);
                    current.remove(key);
                } else {
                    String number = any(random, source.equals("b") ? DECIMALS : WHOLE_NUMBERS);
                    changes[i] = Scenario.insert(source, id, any(random, TEXTS), number);
                    current.put(key, changes[i]);
                }
            }
            scenario.together(changes);
        }
        return current.values();
    }

    private static void load(Collection<Scenario.Change> rows, Statement sql) throws SQLException {
        for (String source : List.of("a", "b", "c")) {
            sql.execute("create or replace table %s (id %2$s, t text, n %2$s)".formatted(source, RandomGraph.NUMBER));
        }
        for (Scenario.Change row : rows) {
            sql.execute(Arrays.stream(row.values())
                    .map(value -> value == null ? "null" : "'" + value + "'")
                    .collect(joining(", ", "insert into " + row.source() + " values (", ")")));
        }
    }

    private static List<String> query(RandomGraph.Relation table, Statement sql) throws SQLException {
        String row = table.columns().stream()
                .map(column -> "coalesce(" + column + "::text, 'NULL')")
                .collect(joining(" || '|' || "));
        List<String> rows = new ArrayList<>();
        try (ResultSet result = sql.executeQuery("select " + row + " from " + table.name())) {
            while (result.next()) {
                rows.add(withoutTrailingZeros(result.getString(1)));
            }
        }
        return rows;
    }

    private static String withoutTrailingZeros(String row) {
        return row.replaceAll("(?:\\.|(\\.[0-9]*[1-9]))0*(?![0-9])", "$1");
    }

    private static String any(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
