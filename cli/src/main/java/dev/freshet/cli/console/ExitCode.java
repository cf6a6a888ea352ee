package dev.freshet.cli.console;

/** What the process tells its caller. */
public final class ExitCode {
    public static final int DONE = 0;
    public static final int FAILED = 1;
    public static final int USAGE = 2;
    public static final int REJECTED_ROWS = 3;

    private ExitCode() {}
}
