package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** A database on a real server with a binlog, and the staging area that its connectors feed. */
public final class SourceFixture implements AutoCloseable {
    public final RecordingStaging staging = new RecordingStaging();
    public final TestDatabase database;
    final Map<String, Set<String>> lookups = new HashMap<>();
    private String sources = "";

    public SourceFixture(Flavor flavor) {
        this(DatabaseServer.sharedWithBinlog(flavor));
    }

    public SourceFixture(DatabaseServer server) {
        database = server.newDatabase();
    }

    public void execute(String... statements) {
        database.execute(statements);
    }

    /** Adds the table of that name to the pipeline. It is keyed by {@code id} if it has such a column. */
    public void declare(String table, String columns) {
        declare(table, columns.startsWith("id:") ? "key: [id], " : "", columns, "");
    }

    public void declare(String table, String key, String columns, String options) {
        declare(table, key, columns, database.url(), options);
    }

    public void declare(String table, String key, String columns, String url, String options) {
        sources += "  " + table + ": {" + key + "columns: {" + columns + "}, mysql: {url: '" + url + "'" + options
                + "}}\n";
    }

    /** Empties the pipeline, so that its sources can be declared in another way. */
    public void undeclare() {
        sources = "";
    }

    public RecordingStaging.Run run(String... toCopyAgain) {
        return run(source -> true, List.of(toCopyAgain));
    }

    /** As an agent that is given {@code --source}. */
    public RecordingStaging.Run runOnly(String table) {
        return run(table::equals, List.of());
    }

    private RecordingStaging.Run run(Predicate<String> follows, List<String> toCopyAgain) {
        Pipeline pipeline = Pipeline.parse(
                Path.of("shop.yaml"), "name: shop\nsources:\n" + sources + "tables: {unused: {from: any}}", Map.of());
        return staging.run(MySqlConnector.of(
                        pipeline.sources().stream()
                                .filter(source -> follows.test(source.spec().name()))
                                .toList(),
                        pipeline.sources().stream()
                                .map(source -> source.spec().name())
                                .toList(),
                        ZoneOffset.UTC,
                        toCopyAgain,
                        source -> lookups.getOrDefault(source, Set.of()))
                .get(0));
    }

    public void expect(RecordingStaging.Run run, String table, String... rows) {
        run.expect(() -> assertThat(staging.table(table)).containsExactlyInAnyOrder(rows));
    }

    /** Waits until the connector says that it has sent all that these sources have committed so far. */
    public void catchUp(RecordingStaging.Run run, String... tables) {
        long nanos = System.nanoTime();
        run.expect(() -> assertThat(tables).allMatch(table -> staging.hasReadThrough(table, nanos)));
    }

    /** Runs the connector until it has copied so many tables in all. */
    public void copy(int count) {
        try (var run = run()) {
            awaitCopies(run, count);
        }
    }

    /** The notices of tables that fell into doubt. */
    public List<String> doubts() {
        return staging.notices().stream()
                .filter(notice -> notice.endsWith("it will be copied again"))
                .toList();
    }

    public void awaitCopies(RecordingStaging.Run run, int count) {
        run.expect(() -> assertThat(staging.notices())
                .filteredOn(notice -> notice.contains(": copied"))
                .hasSize(count));
    }

    @Override
    public void close() {
        database.close();
    }
}
