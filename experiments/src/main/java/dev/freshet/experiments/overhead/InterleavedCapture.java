package dev.freshet.experiments.overhead;

import dev.freshet.experiments.overhead.JavaProgram.Capture;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;

/**
 * One Java program flat out, in short turns with capture and without. Whole runs differ by more than capture costs: the
 * store's cleaner comes and goes, and a shared machine changes its speed several times a second.
 */
final class InterleavedCapture {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    /** A turn is timed over so many of the client's blocks, after one for its thread to fall into step. */
    private static final int TIMED_LINGERS = 5;

    private static final int ROWS_BETWEEN_LOOKS = 100;
    private static final long WARM_UP_NANOS = Duration.ofSeconds(10).toNanos();

    private final JavaProgram program;
    private final Capture capture;
    private final long lingerNanos;
    /** In a fixed order, the store's own rhythm could favour one side. */
    private final Random order = new Random(6);

    private long capturedRows;

    private record Turn(long rows, long nanos) {
        Turn plus(Turn other) {
            return new Turn(rows + other.rows, nanos + other.nanos);
        }

        double secondsPerRow() {
            return nanos / 1e9 / rows;
        }
    }

    InterleavedCapture(JavaProgram program, Capture capture, Duration linger) {
        this.program = program;
        this.capture = capture;
        this.lingerNanos = Math.max(linger.toNanos(), 1_000_000);
    }

    /** The median pair could hide a cost that is rare, so the sums are given too. */
    void take(int pairs, String name, OverheadSamples figures) {
        for (long start = System.nanoTime(); System.nanoTime() - start < WARM_UP_NANOS; ) {
            turn(order.nextBoolean());
        }
        capturedRows = 0;
        long clientsNanosBefore = clientsProcessorNanos();
        Turn allPlain = new Turn(0, 0);
        Turn allCaptured = new Turn(0, 0);
        for (int pair = 0; pair < pairs; pair++) {
            boolean capturedFirst = order.nextBoolean();
            Turn first = turn(capturedFirst);
            Turn second = turn(!capturedFirst);
            Turn plain = capturedFirst ? second : first;
            Turn captured = capturedFirst ? first : second;
            figures.addFlatOut(name, 1, plain.secondsPerRow(), captured.secondsPerRow());
            allPlain = allPlain.plus(plain);
            allCaptured = allCaptured.plus(captured);
        }
        figures.add(
                name + ": % longer, all turns summed",
                100 * (allCaptured.secondsPerRow() / allPlain.secondsPerRow() - 1));
        figures.add(
                name + ": ns a row on the client's own threads",
                (double) (clientsProcessorNanos() - clientsNanosBefore) / capturedRows);
    }

    /** It ends with a flush, so that none of its work falls into the next. */
    private Turn turn(boolean captures) {
        work(captures, lingerNanos + lingerNanos / 2);
        Turn timed = work(captures, TIMED_LINGERS * lingerNanos);
        capture.regulator().flush();
        return timed;
    }

    private Turn work(boolean captures, long leastNanos) {
        long start = System.nanoTime();
        long rows = 0;
        long nanos = 0;
        for (; nanos < leastNanos; nanos = System.nanoTime() - start) {
            move(captures);
            rows += ROWS_BETWEEN_LOOKS;
        }
        capturedRows += captures ? rows : 0;
        return new Turn(rows, nanos);
    }

    private void move(boolean captures) {
        for (int row = 0; row < ROWS_BETWEEN_LOOKS; row++) {
            program.move();
            if (captures) {
                program.capture(capture);
            }
        }
    }

    private static long clientsProcessorNanos() {
        return Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().startsWith("freshet-"))
                .mapToLong(thread -> THREADS.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }
}
