package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.cli.console.ExitCode;
import dev.freshet.records.Heap;
import java.util.function.Consumer;

/** A thread that dies unnoticed would leave the rest waiting for it. Ending at once is as safe as a crash is. */
final class UncaughtFailureHandler implements Thread.UncaughtExceptionHandler {
    static final String OUT_OF_MEMORY = "freshet: out of memory; give Java more, as with JAVA_OPTS=-Xmx2g";

    /** Encoded now, since there may be no room to do it then. */
    private final byte[] outOfMemory = (OUT_OF_MEMORY + System.lineSeparator()).getBytes(UTF_8);

    private final Consumer<Throwable> report;

    UncaughtFailureHandler(Consumer<Throwable> report) {
        this.report = report;
    }

    /** Of several threads that fail together, only the first is heard. */
    @Override
    public synchronized void uncaughtException(Thread thread, Throwable failure) {
        try {
            if (Heap.ranOut(failure)) {
                System.err.write(outOfMemory, 0, outOfMemory.length);
                System.err.flush();
            } else {
                report.accept(failure);
            }
        } finally {
            Runtime.getRuntime().halt(ExitCode.FAILED);
        }
    }
}
