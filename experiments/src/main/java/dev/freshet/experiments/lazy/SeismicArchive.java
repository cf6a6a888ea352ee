package dev.freshet.experiments.lazy;

import dev.freshet.testing.SeedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An archive laid out like the paper's: a folder for each event, with a file for each channel of each station. There are
 * 34 stations, of which 4 are Dutch, and an event a day from 1 January 2010.
 */
final class SeismicArchive {
    private static final int RATE = 40;
    private static final int STATIONS = 34;
    private static final List<String> NAMED = List.of("ISK", "HGN", "WIT", "WTSB", "OPLO");
    private static final List<String> CHANNELS = List.of("BHE", "BHN", "BHZ");

    private SeismicArchive() {}

    static void write(Path root, int files, int samplesPerFile, int recordBytes) {
        IntStream.range(0, files).parallel().forEach(number -> {
            int station = number / CHANNELS.size() % STATIONS;
            String name = station < NAMED.size() ? NAMED.get(station) : "S" + station;
            String network = station == 0 ? "KO" : station < NAMED.size() ? "NL" : "GE";
            String channel = CHANNELS.get(number % CHANNELS.size());
            LocalDateTime start = LocalDate.of(2010, 1, 1)
                    .plusDays(number / CHANNELS.size() / STATIONS)
                    .atTime(22, 5);
            Path folder = root.resolve(start.toLocalDate().toString());
            try {
                Files.write(
                        Files.createDirectories(folder).resolve(network + "_" + name + "_" + channel + ".mseed"),
                        new SeedWriter(network, name, channel, RATE, recordBytes)
                                .write(start, quake(number, samplesPerFile)));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Red noise, and from some moment on a tremor that dies away. */
    private static int[] quake(long seed, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        int onset = count / 20 + random.nextInt(count / 2);
        int[] samples = new int[count];
        double tremor = 0;
        double level = 0;
        for (int i = 0; i < count; i++) {
            tremor = i == onset ? 4_000 : tremor * 0.998;
            level = level * 0.95 + (random.nextDouble() - 0.5) * (120 + tremor);
            samples[i] = (int) level;
        }
        return samples;
    }
}
