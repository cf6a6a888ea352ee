package dev.freshet.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said before Flink starts. The job itself is tested in its own module, which has Flink on its class path. */
class FlinkCommandTest {
    private static final String PIPELINE = "{name: p, sources: {s: {columns: {n: int}}}, tables: {t: {from: s}}}";

    @TempDir
    Path folder;

    private List<String> arguments;

    @BeforeEach
    void writePipeline() throws IOException {
        Path pipeline = Files.writeString(folder.resolve("p.yaml"), PIPELINE);
        arguments = Invocation.words(
                pipeline, Files.writeString(folder.resolve("s.csv"), "n\n1\n"), "--data-dir", folder.resolve("data"));
    }

    @Test
    void withNoJobJarItSaysHowToGetOne() {
        assertThat(Invocation.of("flink", arguments).exitedWith(1).err()).contains("-Pembedded-flink");
    }

    @Test
    void aJobJarAloneAsksForFlink() throws IOException {
        Files.createFile(folder.resolve("freshet-flink.jar"));

        assertThatThrownBy(() -> FlinkProcess.classPath(Map.of("FRESHET_FLINK", folder.toString())))
                .hasMessageContaining("FLINK_HOME");
    }

    @Test
    void flinkDoesNotGoOnFromALoad() {
        Invocation.of("load", arguments).exitedWith(0);

        assertThat(Invocation.of("flink", arguments).exitedWith(2).err())
                .contains("holds the state of \"freshet load\"");
    }

    @Test
    void aLoadDoesNotGoOnFromFlink() throws IOException {
        leaveCheckpointIn(folder.resolve("data"));

        assertThat(Invocation.of("load", arguments).exitedWith(2).err())
                .contains("holds the state of \"freshet flink\"");
    }

    @Test
    void aJobThatNeverReachedACheckpointLeavesTheFolderFree() throws IOException {
        Files.createDirectories(folder.resolve("data/flink/checkpoints/chk-1"));

        Invocation.of("load", arguments).exitedWith(0);
    }

    @ParameterizedTest
    @CsvSource({"apply,", "rebuild, t", "rebuild, --lost-data-folder", "replay,", "reconcile,"})
    void whatNeedsALogSaysThatTheFolderIsFlinks(String command, String argument) throws IOException {
        leaveCheckpointIn(folder.resolve(".freshet/p"));
        List<String> words = Stream.concat(Stream.of(folder.resolve("p.yaml").toString()), Stream.ofNullable(argument))
                .toList();

        assertThat(Invocation.of(command, words).exitedWith(2).err()).contains("holds the state of \"freshet flink\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tables:   | alerts: {big: {from: s, webhook: x}}, tables: | alerts do not run on Flink
            {from: s} | {from: s, existing: adopt}                    | cannot be adopted on Flink
            {columns: | {max_rejects: 5, columns:                     | Flink has no replays
            {columns: | {tail: logs, columns:                         | come through a gateway
            """)
    void whatCannotKeepItsMeaningIsRefusedAtValidation(String written, String edited, String reason)
            throws IOException {
        Path pipeline = Files.writeString(folder.resolve("p.yaml"), PIPELINE.replace(written, edited));

        Invocation.of("validate", pipeline).exitedWith(0);
        assertThat(Invocation.of("validate", pipeline, "--flink").exitedWith(2).err())
                .contains(reason);
        assertThat(Invocation.of("flink", pipeline).exitedWith(2).err()).contains(reason);
        assertThat(folder.resolve(".freshet")).doesNotExist();
    }

    @Test
    void aPipelineOfFilesIsValidButHasNothingToFollow() {
        Path pipeline = folder.resolve("p.yaml");

        Invocation.of("validate", pipeline, "--flink").exitedWith(0);
        assertThat(Invocation.of("flink", pipeline).exitedWith(2).err()).contains("names no Kafka topic");
    }

    @Test
    void aGatewayNeedsATopic() {
        assertThat(Invocation.of("run", folder.resolve("p.yaml"), "--gateway")
                        .exitedWith(2)
                        .err())
                .contains("names no topic");
    }

    private static void leaveCheckpointIn(Path dataFolder) throws IOException {
        Files.createFile(Files.createDirectories(dataFolder.resolve("flink/checkpoints/chk-1"))
                .resolve("_metadata"));
    }
}
