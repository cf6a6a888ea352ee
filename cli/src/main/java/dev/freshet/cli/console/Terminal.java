package dev.freshet.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** A command's surroundings. Results go to standard output and all else to standard error, both in UTF-8. */
public final class Terminal {
    private static final String CLEAR_LINE = "\r\033[K";

    private final OutputStream out;
    private final PrintWriter outWriter;
    private final PrintWriter errWriter;
    private final Map<String, String> environment;
    private final boolean interactive;
    private long progressShownNanos = System.nanoTime();
    private boolean progressOnScreen;

    public Terminal(OutputStream out, OutputStream err, Map<String, String> environment, boolean interactive) {
        this.out = out;
        this.outWriter = new PrintWriter(out, true, UTF_8);
        this.errWriter = new PrintWriter(err, true, UTF_8);
        this.environment = environment;
        this.interactive = interactive;
    }

    /** Only the launcher can tell whether standard error is a terminal, so it says. */
    public static Terminal ofProcess() {
        return new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                System.getenv(),
                Boolean.getBoolean("freshet.terminal"));
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** Whether standard output is a screen too. */
    @SuppressWarnings("SystemConsoleNull")
    public boolean showsResults() {
        return interactive && System.console() != null;
    }

    /** Whether standard output is a screen, wherever the input and the errors go. Again only the launcher can tell. */
    public boolean isOutScreen() {
        return Boolean.getBoolean("freshet.screen");
    }

    public OutputStream out() {
        return out;
    }

    public PrintWriter outWriter() {
        return outWriter;
    }

    public PrintWriter errWriter() {
        return errWriter;
    }

    public synchronized void result(String line) {
        clearProgress();
        outWriter.println(Messages.printable(line));
    }

    public synchronized void say(String line) {
        clearProgress();
        errWriter.println(Messages.printable(line));
    }

    /** Shows how far work has come: in place on a terminal, else as a new line, no more often than {@code period}. */
    public synchronized void progress(Duration period, Supplier<String> line) {
        long now = System.nanoTime();
        if (now - progressShownNanos < (interactive ? Duration.ofMillis(200) : period).toNanos()) {
            return;
        }
        progressShownNanos = now;
        errWriter.print(interactive ? CLEAR_LINE + line.get() : line.get() + System.lineSeparator());
        errWriter.flush();
        progressOnScreen = interactive;
    }

    private void clearProgress() {
        if (progressOnScreen) {
            errWriter.print(CLEAR_LINE);
            errWriter.flush();
            progressOnScreen = false;
        }
    }
}
