package dev.freshet.cli.load;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.connectors.file.FileSender;
import dev.freshet.connectors.file.SendListener;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.regulator.internal.DirectSender.Progress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Sends files while it tells the user how that goes. */
public final class FileTransfer implements SendListener {
    private static final Duration PROGRESS_PERIOD = Duration.ofSeconds(5);

    private final Terminal terminal;
    private final long startNanos = System.nanoTime();
    private boolean anyRejectedEarlier;
    private volatile String stall = "";

    public FileTransfer(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Counts in the rejects of rows that an earlier run staged, and that have only now reached the warehouse. */
    void rejectedEarlier(long rows) {
        if (rows > 0) {
            anyRejectedEarlier = true;
            terminal.say(String.format(
                    Locale.ROOT, "rejected %,d %s that an earlier run had staged", rows, rows == 1 ? "row" : "rows"));
        }
    }

    /** Shows why the service cannot load, when that changes. The reason is empty while it can. */
    void stalled(String reason) {
        if (!reason.equals(stall)) {
            stall = reason;
            if (!reason.isEmpty()) {
                terminal.say("waiting, since " + reason);
            }
        }
    }

    /** Returns the exit code, once all is loaded. */
    public int send(List<SourceFile> files, FileSender sender) throws InterruptedException {
        List<FileOutcome> outcomes = sender.send(files, this);
        return exitCode(
                anyRejectedEarlier || outcomes.stream().anyMatch(outcome -> outcome.rejectedRows() > 0), terminal);
    }

    /** The exit code of a command that has loaded rows. It also tells where any rejected ones are. */
    static int exitCode(boolean anyRejected, Terminal terminal) {
        if (anyRejected) {
            terminal.say("\"freshet rejects\" lists the rejected rows, each with its line and reason");
        }
        return anyRejected ? ExitCode.REJECTED_ROWS : ExitCode.DONE;
    }

    @Override
    public void notice(String message) {
        terminal.say(message);
    }

    @Override
    public void progress(Progress progress) {
        if (!stall.isEmpty()) {
            // The reason stays the last line, where counts that stand still would bury it.
            return;
        }
        terminal.progress(
                PROGRESS_PERIOD,
                () -> String.format(
                        Locale.ROOT,
                        "%d%% read, %,d rows sent, %,d loaded, %,.0f rows/s",
                        100 * progress.readBytes() / Math.max(1, progress.totalBytes()),
                        progress.sentRows(),
                        progress.loadedRows(),
                        progress.loadedRows() * 1e9 / (System.nanoTime() - startNanos)));
    }

    @Override
    public void loaded(FileOutcome outcome) {
        terminal.result(outcome.summary());
    }
}
