package dev.freshet.cli.options;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.cli.console.Terminal;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A pipeline, followed by the files that a command reads as its sources. */
public final class FileArguments {
    public static final String HELP =
            "CSV, TSV, JSON or Parquet files, in order. A file with no SOURCE= goes to the source before it, or to the only one.";

    @Mixin
    private PipelineOptions options;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "SOURCE=FILE", description = HELP)
    private List<String> arguments;

    public Deployment deployment(Terminal terminal) {
        return options.read(terminal);
    }

    public List<SourceFile> files(Pipeline pipeline) {
        return files(arguments, pipeline);
    }

    public static List<SourceFile> files(List<String> arguments, Pipeline pipeline) {
        List<String> names =
                pipeline.sources().stream().map(source -> source.spec().name()).toList();
        String current = names.size() == 1 ? names.get(0) : null;
        List<SourceFile> files = new ArrayList<>();
        for (String argument : arguments) {
            int equals = argument.indexOf('=');
            // An equals sign after a slash is part of a path, as in logs/day=2026-02-03/sales.csv.
            boolean named = equals >= 0 && argument.lastIndexOf('/', equals) < 0;
            String name = named ? argument.substring(0, equals) : current;
            if (name == null || argument.length() == equals + 1) {
                throw new FreshetException(
                        Fault.USAGE,
                        "write " + quote(argument) + " as SOURCE=FILE, as in " + names.get(0) + "=data.csv");
            }
            SourceSettings source = pipeline.source(name)
                    .orElseThrow(() -> new FreshetException(
                            Fault.USAGE,
                            "no source " + quote(name) + " in " + pipeline.file() + suggestion(name, names)));
            files.add(SourceFile.of(
                    Path.of(named ? argument.substring(equals + 1) : argument),
                    source.spec(),
                    source.format(),
                    pipeline.zone()));
            current = name;
        }
        return files;
    }
}
