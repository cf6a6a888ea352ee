package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.type.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits on a pipeline as a whole. Those of single formats are tested beside their decoders. */
class PipelineLimitsTest {
    @TempDir
    Path folder;

    @Test
    void aSourceOrAStepMayHaveAThousandColumnsAndNoMore() throws IOException {
        validate(Limits.MAX_COLUMNS, "filter: 'true'").exitedWith(0);
        assertThat(validate(Limits.MAX_COLUMNS + 1, "filter: 'true'").failedWith(2))
                .contains("1 to 1000 columns, not 1001");
        assertThat(validate(Limits.MAX_COLUMNS, "derive: {more: c0 + 1}").failedWith(2))
                .contains("more than 1000 columns");
    }

    @Test
    void aFileOverItsLimitIsRefused() throws IOException {
        assertThat(validate(1, "filter: '" + " ".repeat(2 << 20) + "true'").failedWith(2))
                .contains("over 2MiB");
    }

    private Invocation validate(int columns, String step) throws IOException {
        String declared = IntStream.range(0, columns)
                .mapToObj(column -> "c" + column + ": int")
                .collect(Collectors.joining(", "));
        return Invocation.of("validate", Files.writeString(folder.resolve("wide.yaml"), """
                name: wide
                sources: {wide: {columns: {%s}}}
                steps: {step: {from: wide, %s}}
                tables: {out: {from: step}}
                """.formatted(declared, step)));
    }
}
