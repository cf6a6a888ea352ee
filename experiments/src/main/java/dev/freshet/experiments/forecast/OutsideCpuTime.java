package dev.freshet.experiments.forecast;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** The processor time that Linux has given to anything but this process and its children, or lost to other machines. */
final class OutsideCpuTime {
    private static final double TICKS_IN_A_SECOND = 100;

    private final long startNanos = System.nanoTime();
    private final double startSeconds = seconds();

    /** On average, since this was made. */
    double coresTaken() {
        return (seconds() - startSeconds) * 1e9 / (System.nanoTime() - startNanos);
    }

    private static double seconds() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/stat"))) {
            String[] ticks = lines.findFirst().orElseThrow().split(" +", -1);
            // User, nice, system and stolen time. Interrupts are left out, since they are this process's doing.
            double all = Stream.of(ticks[1], ticks[2], ticks[3], ticks[8])
                    .mapToDouble(Double::parseDouble)
                    .sum();
            double ours = Stream.concat(
                            Stream.of(ProcessHandle.current()),
                            ProcessHandle.current().descendants())
                    .mapToDouble(process -> (double) process.info()
                            .totalCpuDuration()
                            .orElse(Duration.ZERO)
                            .toMillis())
                    .sum();
            return all / TICKS_IN_A_SECOND - ours / 1e3;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
