package dev.freshet.cli.authoring;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import java.nio.charset.Charset;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "init", description = "Prints a first pipeline that loads these files, with their types inferred.")
public final class InitCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "CSV, TSV, JSON or Parquet files. A source is named after its file, or by SOURCE=FILE.")
    private List<String> files;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "The files' encoding, such as windows-1252, unless they are UTF-8 or have a byte-order mark.")
    private @Nullable Charset encoding;

    public InitCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        FirstPipeline pipeline = new FirstPipeline(files, encoding);
        pipeline.lines().forEach(terminal.outWriter()::println);
        pipeline.warnings().forEach(terminal::say);
        return ExitCode.DONE;
    }
}
