package dev.freshet.lazy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.lazy.Archive.Result;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dlazy.queries} and {@code -Dlazy.seed} make a longer or another run. */
class SameAsEagerTest {
    private static final int QUERIES = Integer.getInteger("lazy.queries", 60);
    private static final long SEED = Long.getLong("lazy.seed", 2013);
    private static final int FILES = 6;
    private static final Map<String, String> VIEWS =
            Map.of("recent", "select * from mseed.dataview where sample_time > '2010-01-12 22:03:00'");

    private final Random random = new Random(SEED);

    /** With no cache, no record that the proof has missed can be there by luck. A small one is forever evicting. */
    @Test
    void randomQueriesAgreeWhileFilesChange(@TempDir Path folder) throws IOException {
        Archive archive = new Archive(folder);
        for (int file = 0; file < FILES; file++) {
            archive.put("f" + file, randomFile());
        }
        RandomQueries queries = new RandomQueries(random);
        int spared = 0;
        try (LazyRepository eager =
                        LazyRepository.open(archive.settings(0, VIEWS).loading(true));
                LazyRepository uncached = LazyRepository.open(archive.settings(0, VIEWS));
                LazyRepository cached = LazyRepository.open(archive.settings(24_000, VIEWS))) {
            for (int i = 1; i <= QUERIES; i++) {
                String sql = queries.next();
                List<String> expected = Archive.ask(eager, sql).rows();
                Result lazy = Archive.ask(i % 3 == 0 ? cached : uncached, sql);

                assertThat(lazy.rows())
                        .as("seed %d: %s%n%s", SEED, sql, lazy.report().probes())
                        .isEqualTo(expected);
                assertThat(lazy.report().cachedBytes()).isLessThanOrEqualTo(24_000);
                spared += lazy.files().size() < lazy.report().changes().files() ? 1 : 0;
                if (i % 10 == 0) {
                    change(archive);
                }
            }
        }
        assertThat(spared).as("queries that left some file alone").isGreaterThan(QUERIES / 5);
    }

    private void change(Archive archive) throws IOException {
        String uri = "f" + random.nextInt(FILES + 2);
        if (random.nextInt(4) == 0) {
            Files.deleteIfExists(archive.root.resolve(uri));
        } else {
            archive.put(uri, randomFile());
        }
    }

    private byte[] randomFile() {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        do {
            String station = List.of("ISK", "HGN", "WIT").get(random.nextInt(3));
            file.writeBytes(Archive.channel(
                    station.equals("ISK") ? "KO" : "NL",
                    station,
                    random.nextBoolean() ? "BHZ" : "BHE",
                    Archive.START.plusMinutes(random.nextInt(7)),
                    1 + random.nextInt(400),
                    random.nextLong()));
        } while (random.nextInt(4) == 0);
        return file.toByteArray();
    }
}
