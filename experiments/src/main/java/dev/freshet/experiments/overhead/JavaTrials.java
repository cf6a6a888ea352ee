package dev.freshet.experiments.overhead;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.freshet.experiments.overhead.JavaProgram.Capture;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.regulator.FlowRegulator;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Runs the Java program within this JVM, with the client and without. */
final class JavaTrials {
    private static final ThreadMXBean THREADS = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private static final OperatingSystemMXBean PROCESS =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final Duration DEFAULT_LINGER = Duration.ofMillis(1);

    private final Workspace workspace;
    private final String address;

    JavaTrials(Workspace workspace, String address) {
        this.workspace = workspace;
        this.address = address;
    }

    void flatOut(int items, int pairs, @Nullable Integer lingerMillis, OverheadSamples figures) throws IOException {
        FlowRegulator.Builder client = builder("flat-out-" + items);
        Duration linger = DEFAULT_LINGER;
        if (lingerMillis != null) {
            linger = Duration.ofMillis(lingerMillis);
            client.linger(linger);
        }
        try (JavaProgram program = new JavaProgram(workspace.resolve("store"), items);
                FlowRegulator regulator = client.open()) {
            new InterleavedCapture(program, Capture.of(regulator), linger)
                    .take(pairs, "Java, flat out, " + items + " items", figures);
        }
    }

    /** The client alone, once its buffers have grown. It ships only if the service runs. */
    void allocation(int rows, int runs, boolean ships, OverheadSamples figures)
            throws IOException, InterruptedException {
        String name = ships ? "shipping" : "spooling";
        try (FlowRegulator regulator = builder(name).open();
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
                if (ships) {
                    regulator.awaitLoaded();
                }
                if (run > 0) {
                    figures.add("Java, " + name + ": bytes a row that the calling thread allocates", own / rows);
                    figures.add(
                            "Java, " + name + ": bytes a row that other threads allocate",
                            (allocatedByAllThreads() - allBefore - own) / rows);
                }
            }
        }
    }

    void paced(int items, int seconds, int pairs, OverheadSamples figures) throws IOException, InterruptedException {
        try (FlowRegulator regulator = builder("paced").open();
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
        RowPacer pace = new RowPacer();
        for (int row = 0; row < seconds * RowPacer.ROWS_PER_SECOND; row++) {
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

    private FlowRegulator.Builder builder(String sender) {
        return FlowRegulator.builder(sender, workspace.resolve(sender)).to(address);
    }

    private static long allocatedByAllThreads() {
        return Arrays.stream(THREADS.getThreadAllocatedBytes(THREADS.getAllThreadIds()))
                .sum();
    }
}
