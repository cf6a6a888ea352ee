package dev.freshet.cli.change;

import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.UnfinishedRecovery;
import dev.freshet.adsa.restore.FolderRecovery;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.FileArguments;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.change.safety.ChangePermissions;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rebuild",
        description = "Fills tables anew and swaps them in. An edit of the pipeline is applied with that.")
public final class RebuildCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private ChangeOptions options;

    @Parameters(
            index = "1..*",
            arity = "0..*",
            paramLabel = "TABLE... [SOURCE=FILE...]",
            description = "The tables, and then files with all current rows of a source that are kept nowhere else.")
    private List<String> arguments = List.of();

    @Option(
            names = "--lost-data-folder",
            description = "Makes the data folder again from the tables. The old one is useless afterwards.")
    private boolean folderIsLost;

    public RebuildCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        Deployment edited = options.read(terminal);
        List<String> tables = arguments.stream()
                .takeWhile(argument -> !argument.contains("="))
                .toList();
        List<String> sources = arguments.subList(tables.size(), arguments.size());
        Path folder = edited.folder().path();
        boolean folderExists = new PlanRecord(folder).exists();
        if (folderIsLost) {
            if (folderExists && !new UnfinishedRecovery(edited.folder()).exists()) {
                throw new FreshetException(
                        Fault.USAGE, folder + " is a data folder, and is not lost; leave out --lost-data-folder");
            } else if (!sources.isEmpty()) {
                throw new FreshetException(
                        Fault.USAGE, "--lost-data-folder takes no files; rebuild from them afterwards");
            }
            ChangePermissions.requireTables(tables, edited.plan());
            new FolderRecovery(edited, terminal::result, terminal::say).run(options.isDryRun(), options.isFromNow());
            return ExitCode.DONE;
        } else if (tables.isEmpty()) {
            throw new FreshetException(Fault.USAGE, "name the table to rebuild, before any SOURCE=FILE");
        } else if (!folderExists) {
            throw new FreshetException(
                    Fault.USAGE,
                    folder
                            + " is no data folder; pass the service's --data-dir, or, if that is gone for good, add --lost-data-folder");
        }
        List<SourceFile> files = FileArguments.files(sources, edited.pipeline());
        FileSender.check(files);
        return options.change(edited, tables, files, terminal);
    }
}
