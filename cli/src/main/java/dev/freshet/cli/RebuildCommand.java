package dev.freshet.cli;

import dev.freshet.adsa.PlanRecord;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.change.Terms;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "rebuild",
        description = "Fills tables anew and swaps them in. An edit of the pipeline is applied with that.")
final class RebuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ChangeOptions options;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "TABLE... [SOURCE=FILE...]",
            description = "The tables, and then files with all current rows of a source that are kept nowhere else.")
    private List<String> arguments;

    RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deployment edited = options.read(terminal);
        List<String> tables = arguments.stream()
                .takeWhile(argument -> !argument.contains("="))
                .toList();
        if (tables.isEmpty()) {
            throw new FreshetException(Fault.USAGE, "name the table to rebuild, before any SOURCE=FILE");
        }
        List<SourceFile> files =
                FileArguments.files(arguments.subList(tables.size(), arguments.size()), edited.pipeline());
        FileSender.check(files);
        if (!new PlanRecord(edited.folder().path()).exists()) {
            if (!files.isEmpty()) {
                throw new FreshetException(
                        Fault.USAGE,
                        edited.folder().path() + " is no data folder; run this without files first, to make it again");
            }
            Terms.requireTables(tables, edited.plan());
            new FolderRecovery(edited, terminal).run(options.isDryRun());
            return ExitCode.DONE;
        }
        return options.change(edited, tables, files, terminal);
    }
}
