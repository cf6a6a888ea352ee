package dev.freshet.cli.load;

import dev.freshet.adsa.state.DiskStateStore;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.connectors.file.FileSequence;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.batch.BatchOutput;
import dev.freshet.engine.batch.BatchRunner;
import dev.freshet.engine.plan.Plan;
import dev.freshet.formats.output.ResultWriter;
import dev.freshet.formats.output.TableFolder;
import dev.freshet.formats.parquet.ParquetWriter;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "batch",
        description =
                "Runs the pipeline from files to files, with no warehouse and no state kept. Writes DIR/TABLE.csv or .parquet.")
public final class BatchCommand implements Callable<Integer> {
    enum Form {
        CSV,
        PARQUET
    }

    private static final String REJECTS = "freshet_rejects";
    private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(5);

    private final Terminal terminal;
    private final StopSignal stop;

    @Mixin
    private FileArguments arguments;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "The folder for the tables' files.")
    private Path out;

    @Option(names = "--format", paramLabel = "csv|parquet", description = "Default: csv.")
    private Form form = Form.CSV;

    @Option(
            names = "--policy",
            paramLabel = "NAME",
            description = "round-robin, minimum-cost or minimum-memory, in place of the pipeline's.")
    private @Nullable String policy;

    @Option(
            names = "--spreadsheet",
            description = "Puts an apostrophe before text such as =1+1, which a spreadsheet would run.")
    private boolean spreadsheet;

    public BatchCommand(Terminal terminal, StopSignal stop) {
        this.terminal = terminal;
        this.stop = stop;
    }

    @Override
    public Integer call() throws InterruptedException, IOException {
        if (spreadsheet && form != Form.CSV) {
            throw new FreshetException(Fault.USAGE, "--spreadsheet is for CSV; leave out either it or --format");
        }
        Plan plan = arguments.deployment(terminal).plan();
        BatchRunner batch =
                new BatchRunner(plan, settings(plan), Runtime.getRuntime().maxMemory());
        List<SourceFile> files = arguments.files(plan.pipeline()).stream()
                .map(file -> file.storingOnly(batch.columnsRead(file.sourceName())))
                .toList();
        Map<String, Schema> tables = new LinkedHashMap<>();
        plan.tableSpecs().forEach(table -> tables.put(table.name(), table.schema()));
        tables.put(REJECTS, BatchRunner.REJECTS);
        try (FileSequence input = new FileSequence(files, terminal::say)) {
            requireInputsSpared(files, tables.keySet());
            try (TableFolder output = stop.closeOnSignal(() -> new TableFolder(out, tables, format()))) {
                run(batch, input, output);
                output.publish(REJECTS);
                return report(plan, output);
            }
        }
    }

    private TableFolder.Format format() {
        return switch (form) {
            case CSV ->
                new TableFolder.Format(
                        "csv",
                        (schema, file, scratch) -> spreadsheet
                                ? ResultWriter.spreadsheetCsv(schema, file)
                                : ResultWriter.csv(schema, file));
            case PARQUET -> new TableFolder.Format("parquet", ParquetWriter::new);
        };
    }

    private EngineSettings settings(Plan plan) {
        EngineSettings written = plan.pipeline().engine();
        try {
            return policy == null ? written : written.withPolicy(EngineSettings.Policy.parse(policy));
        } catch (IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, "--policy: " + e.getMessage(), e);
        }
    }

    private void requireInputsSpared(List<SourceFile> files, Set<String> tables) throws IOException {
        for (String table : tables) {
            Path target = format().fileOf(out, table);
            for (SourceFile file : files) {
                if (Files.exists(target) && Files.isSameFile(target, file.path())) {
                    throw new FreshetException(
                            Fault.USAGE,
                            "table " + table + " would replace the input " + file.path() + "; choose another --out");
                }
            }
        }
    }

    private void run(BatchRunner batch, FileSequence input, TableFolder output) throws InterruptedException {
        BatchOutput results = new BatchOutput() {
            @Override
            public void add(String table, RowPack rows) {
                output.write(table, rows);
            }

            @Override
            public void reject(RowPack rejects) {
                output.write(REJECTS, rejects);
            }
        };
        try (DiskStateStore store = new DiskStateStore(output.scratch().resolve("state"))) {
            batch.run(() -> next(input), results, store, output.scratch(), Clock.systemUTC());
        }
    }

    private @Nullable Changes next(FileSequence input) {
        terminal.progress(PROGRESS_PERIOD, () -> input.percentRead() + "% read");
        return input.next();
    }

    private int report(Plan plan, TableFolder output) {
        plan.tableSpecs().forEach(table -> terminal.result(summary(table.name(), output)));
        if (output.rows(REJECTS) == 0) {
            return ExitCode.DONE;
        }
        terminal.say(summary(REJECTS, output) + " rejected, each with its origin and reason");
        return ExitCode.REJECTED_ROWS;
    }

    private String summary(String table, TableFolder output) {
        long rows = output.rows(table);
        return String.format(Locale.ROOT, "%s: %,d %s", format().fileOf(out, table), rows, rows == 1 ? "row" : "rows");
    }
}
