package dev.freshet.cli.lazy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Invocation;
import dev.freshet.testing.SeedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LazyCommandTest {
    private static final String ISK =
            "select sample_time, sample_value from mseed.dataview where station = 'ISK' order by 1";

    @TempDir
    Path root;

    @BeforeEach
    void writeFiles() throws IOException {
        for (String station : List.of("ISK", "HGN")) {
            Files.write(
                    root.resolve(station),
                    new SeedWriter("KO", station, "BHE", 40, 512)
                            .write(LocalDateTime.parse("2010-01-12T22:15:00"), new int[] {7, -3}));
        }
    }

    @Test
    void theAnswerGoesToOutputAndItsExplanationToErrors() {
        Invocation first = lazy(ISK, "--format", "csv", "--explain").exitedWith(0);

        assertThat(first.out())
                .isEqualTo(lazy(ISK, "--format", "csv", "--eager").exitedWith(0).out());
        assertThat(first.out().lines()).hasSize(3).last().asString().matches("2010-01-12.22:15:00.025(000)?,-3(.0)?");
        assertThat(first.err())
                .containsSubsequence(
                        "plan before the rewrite", "first phase", "'ISK'", "plan after the rewrite", "mseed_cache")
                .contains("files touched: 1 of 2", "cache hits: 0 of 1 records");
        assertThat(lazy(ISK, "--explain").err()).contains("cache hits: 1 of 1 records");
    }

    @Test
    void aForeignFileIsNamedAndTheExitCodeIsThree() throws IOException {
        Files.writeString(root.resolve("notes.txt"), "nothing seismic");

        Invocation run = lazy(
                        "from twice",
                        "--view",
                        "twice=select 2 * sum(sample_value) as n from mseed.data",
                        "--format",
                        "json")
                .exitedWith(3);

        assertThat(run.out()).contains("16");
        assertThat(run.err()).startsWith("warning: left out notes.txt: offset 0: ");
    }

    @Test
    void mistakesGetOneLine() {
        assertThat(lazy("select staton from mseed.files").failedWith(2)).contains("station");
        assertThat(lazy().failedWith(2)).contains("QUERY");
        assertThat(lazy(ISK, "--cache", "much").failedWith(2)).contains("--cache");
        assertThat(lazy("--http", "0.0.0.0:0").failedWith(2)).contains("loopback");
        assertThat(lazy(ISK, "--data-dir", root.resolve("ISK")).failedWith(1)).contains("--data-dir");
        assertThat(Invocation.of("lazy", root.resolve("absent"), ISK).failedWith(2))
                .contains("absent");
    }

    /** The default data folder then lies in the repository, where it must not be taken for data. */
    private Invocation lazy(Object... arguments) {
        return Invocation.in(
                Map.of("XDG_CACHE_HOME", root.resolve("cache").toString()), "lazy", root, List.of(arguments));
    }
}
