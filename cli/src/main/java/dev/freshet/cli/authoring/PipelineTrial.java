package dev.freshet.cli.authoring;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.engine.batch.BatchOutput;
import dev.freshet.engine.batch.BatchRunner;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.pipeline.sections.TestSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One of a pipeline's own tests, run once through the real steps. */
public final class PipelineTrial {
    /** Each row or part of a file is staged a second after the last, so that {@code _source_time} is repeatable. */
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    private static final int MOST_REJECTS_SHOWN = 10;

    private final Plan plan;
    private final TestSettings test;
    private final WrittenRows written;
    private final Deque<Changes> input = new ArrayDeque<>();
    private final Map<String, TableDifference> tables = new LinkedHashMap<>();
    private final List<String> rejects = new ArrayList<>();

    /** Throws if the test does not fit the pipeline. */
    public PipelineTrial(Plan plan, TestSettings test) {
        this.plan = plan;
        this.test = test;
        this.written = new WrittenRows(plan.pipeline().zone());
        for (Setting.Entry given : test.given()) {
            SourceSettings source = named(
                    given.key(),
                    "source",
                    plan.pipeline().sources(),
                    each -> each.spec().name());
            given.value().items().forEach(rowOrFile -> give(source, rowOrFile));
        }
        for (Setting.Entry expected : test.expected()) {
            TableSpec table = named(expected.key(), "table", plan.tableSpecs(), TableSpec::name);
            tables.put(
                    table.name(),
                    new TableDifference(written.table(table, expected.value().items())));
        }
    }

    public String name() {
        return test.name();
    }

    /** Lines that show how the outcome differs from the expected one; none if the test passes. */
    public List<String> run() throws IOException, InterruptedException {
        int arrivals = input.size();
        InstantSource clock = () -> START.plusSeconds(arrivals - input.size());
        Path scratch = Files.createTempDirectory("freshet-test");
        try {
            new BatchRunner(plan, plan.pipeline().engine(), Runtime.getRuntime().maxMemory())
                    .run(input::poll, new Outcome(), new HeapStateStore(), scratch, clock.withZone(ZoneOffset.UTC));
        } finally {
            DurableFiles.deleteTree(scratch);
        }
        List<String> lines = new ArrayList<>();
        tables.forEach((table, difference) -> lines.addAll(difference.describe(table)));
        if (rejects.size() != test.rejects()) {
            lines.add("rejects differ (expected: " + test.rejects() + ", found: " + rejects.size() + ")");
            rejects.stream().limit(MOST_REJECTS_SHOWN).forEach(reject -> lines.add("  " + reject));
        }
        if (!lines.isEmpty()) {
            lines.add(0, "at " + test.place().file() + ":" + test.place().line());
        }
        return lines;
    }

    private void give(SourceSettings source, Setting rowOrFile) {
        if (rowOrFile.isMapping()) {
            input.add(written.change(source.spec(), rowOrFile));
            return;
        }
        ReadSettings settings =
                ReadSettings.of(source.spec(), source.format(), plan.pipeline().zone());
        try (ChangeReader reader = ChangeReader.open(rowOrFile.path(), settings)) {
            for (Changes changes; (changes = reader.next()) != null; ) {
                input.add(changes);
            }
        }
    }

    private static <T> T named(Setting name, String what, List<T> candidates, Function<T, String> nameOf) {
        List<String> names = candidates.stream().map(nameOf).toList();
        if (!names.contains(name.text())) {
            throw name.error("no " + what + " " + quote(name.text()) + suggestion(name.text(), names));
        }
        return candidates.get(names.indexOf(name.text()));
    }

    private final class Outcome implements BatchOutput {
        @Override
        public void add(String table, RowPack rows) {
            TableDifference difference = tables.get(table);
            if (difference != null) {
                difference.found(rows);
            }
        }

        @Override
        public void reject(RowPack rows) {
            for (int row = 0; row < rows.size(); row++) {
                rejects.add(rows.column("origin").getString(row) + ": "
                        + rows.column("step").getString(row) + ": "
                        + rows.column("reason").getString(row));
            }
        }
    }
}
