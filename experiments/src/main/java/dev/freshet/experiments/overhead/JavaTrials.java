package dev.freshet.experiments.overhead;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.freshet.experiments.overhead.JavaProgram.Capture;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.regulator.FlowRegulator;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs the Java program within this JVM, with the client and without. */
final class JavaTrials {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final OperatingSystemMXBean PROCESS =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

    private static final int TURN_ROWS = 50_000;
    private static final int WARM_UP_PAIRS = 10;

    private final Workspace workspace;
    private final String address;

    JavaTrials(Workspace workspace, String address) {
        this.workspace = workspace;
        this.address = address;
    }

    /**
     * Whole runs differ by more than capture costs, as the store's cleaner and the collector come and go. So one store
     * is worked on in short turns, with capture and without. The median pair could hide a rare cost; the sums cannot.
     */
    void flatOut(int items, int pairs, Figures figures) throws IOException {
        String name = "Java, flat out, " + items + " items";
        try (FlowRegulator regulator = open("flat-out-" + items);
                JavaProgram program = new JavaProgram(workspace.resolve("store"), items)) {
            Capture capture = Capture.of(regulator);
            double plainSum = 0;
            double capturedSum = 0;
            for (int pair = -WARM_UP_PAIRS; pair < pairs; pair++) {
                double before = pair % 2 == 0 ? timeTurn(program, null) : 0;
                long othersBefore = clientsProcessorNanos();
                double captured = timeTurn(program, capture);
                long othersNanos = clientsProcessorNanos() - othersBefore;
                double plain = pair % 2 == 0 ? before : timeTurn(program, null);
                if (pair >= 0) {
                    figures.addFlatOut(name, TURN_ROWS, plain, captured);
                    figures.add(name + ": ns a row on the client's own threads", (double) othersNanos / TURN_ROWS);
                    plainSum += plain;
                    capturedSum += captured;
                }
            }
            figures.add(name + ": % longer, all turns summed", 100 * (capturedSum / plainSum - 1));
        }
    }

    /** The client alone, once its buffers have grown. */
    void allocation(int rows, int runs, Figures figures) throws IOException {
        try (FlowRegulator regulator = open("allocation");
                JavaProgram program = new JavaProgram(workspace.resolve("store"), 1)) {
            Capture capture = Capture.of(regulator);
            program.move();
            for (int run = 0; run <= runs; run++) {
                long allBefore = allocatedByAllThreads();
                long ownBefore = THREADS.getCurrentThreadAllocatedBytes();
                for (int row = 0; row < rows; row++) {
                    program.capture(capture);
                }
                double own = THREADS.getCurrentThreadAllocatedBytes() - ownBefore;
                regulator.flush();
                if (run > 0) {
                    figures.add("Java: bytes a row that the calling thread allocates", own / rows);
                    figures.add(
                            "Java: bytes a row that other threads allocate",
                            (allocatedByAllThreads() - allBefore - own) / rows);
                }
            }
        }
    }

    void paced(int items, int seconds, int pairs, Figures figures) throws IOException, InterruptedException {
        try (FlowRegulator regulator = open("paced");
                JavaProgram program = new JavaProgram(workspace.resolve("store"), items)) {
            Capture capture = Capture.of(regulator);
            pace(program, seconds, capture);
            for (int pair = 0; pair < pairs; pair++) {
                long start = PROCESS.getProcessCpuTime();
                pace(program, seconds, null);
                long middle = PROCESS.getProcessCpuTime();
                long insideNanos = pace(program, seconds, capture);
                long addedNanos = PROCESS.getProcessCpuTime() - middle - (middle - start);
                figures.addPaced("Java", seconds, insideNanos / 1e9, addedNanos / 1e9);
                regulator.awaitLoaded();
            }
        }
    }

    /** Returns the time inside our calls. */
    private static long pace(JavaProgram program, int seconds, @Nullable Capture capture) {
        long insideNanos = 0;
        Pace pace = new Pace();
        for (int row = 0; row < seconds * Pace.ROWS_PER_SECOND; row++) {
            pace.awaitNextRow();
            program.move();
            if (capture != null) {
                long start = System.nanoTime();
                program.capture(capture);
                insideNanos += System.nanoTime() - start;
            }
        }
        return insideNanos;
    }

    /** A turn with capture ends with a flush, so that none of its work falls into the next. */
    private static double timeTurn(JavaProgram program, @Nullable Capture capture) {
        long start = System.nanoTime();
        for (int row = 0; row < TURN_ROWS; row++) {
            program.move();
            if (capture != null) {
                program.capture(capture);
            }
        }
        if (capture != null) {
            capture.regulator().flush();
        }
        return (System.nanoTime() - start) / 1e9;
    }

    private static long clientsProcessorNanos() {
        return Arrays.stream(THREADS.getThreadInfo(THREADS.getAllThreadIds()))
                .filter(thread -> thread != null && thread.getThreadName().startsWith("freshet-"))
                .mapToLong(thread -> THREADS.getThreadCpuTime(thread.getThreadId()))
                .sum();
    }

    private FlowRegulator open(String sender) {
        return FlowRegulator.builder(sender, workspace.resolve(sender))
                .to(address)
                .open();
    }

    private static long allocatedByAllThreads() {
        return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds()))
                .sum();
    }
}
