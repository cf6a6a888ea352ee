package dev.freshet.lazy;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.mseed.MiniSeedFormat;
import dev.freshet.testing.SeedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;

/** A repository for tests, with its data folder beside it. */
final class Archive {
    /** A query's rows, each as text with {@code |} between its values, and its report. */
    record Result(List<String> rows, QueryReport report) {
        List<String> files() {
            return report.touched().stream().map(file -> file.uri()).toList();
        }
    }

    static final LocalDateTime START = LocalDateTime.parse("2010-01-12T22:00:00");
    static final long ROOMY = 1L << 30;

    final Path root;
    private final Path data;
    private long writes;

    Archive(Path folder) throws IOException {
        root = Files.createDirectories(folder.resolve("archive"));
        data = folder.resolve("data");
    }

    /** A sample a second, in records of about 90. */
    static byte[] channel(String network, String station, String channel, LocalDateTime start, int samples, long seed) {
        return new SeedWriter(network, station, channel, 1, 256)
                .write(start, new Random(seed).ints(samples, -1000, 1000).toArray());
    }

    static Result ask(LazyRepository repository, String sql) {
        List<String> rows = new ArrayList<>();
        QueryReport report = repository.query(sql, false, result -> {
            int columns = result.getMetaData().getColumnCount();
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= columns; i++) {
                    row.add(String.valueOf(result.getObject(i)));
                }
                rows.add(row.toString());
            }
        });
        return new Result(rows, report);
    }

    /** Each write gets a time of its own, however coarse the clock is. */
    Path put(String uri, byte[] content) throws IOException {
        Path file = root.resolve(uri);
        Files.createDirectories(file.getParent());
        return Files.setLastModifiedTime(Files.write(file, content), FileTime.fromMillis(++writes * 1000));
    }

    LazySettings settings(long cacheBytes, Map<String, String> views, Format... more) {
        List<Format> formats = new ArrayList<>(List.of(new MiniSeedFormat()));
        formats.addAll(List.of(more));
        return new LazySettings(root, data, formats, views, cacheBytes, ROOMY, false);
    }

    LazyRepository open(long cacheBytes) {
        return LazyRepository.open(settings(cacheBytes, Map.of()));
    }
}
