package dev.freshet.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The runner's row of the module table in docs/internals/architecture.md. It is on no class path of the other modules' tests. */
class ModuleTest {
    private static final Path SOURCES = Path.of("src/main/java/dev/freshet/flink");

    @ParameterizedTest
    @CsvSource({
        "'', dev.freshet.adsa",
        "'', dev.freshet.cli",
        "stage, org.apache.flink",
        "state, org.apache.flink",
        "input, org.apache.flink"
    })
    void aPackageDoesNotUse(String folder, String forbidden) throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES.resolve(folder))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain(forbidden));
        }
    }
}
