package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.regulator.FlowRegulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a user sees after going back to an older release. */
class NewerFormatsTest {
    private static final String PIPELINE = """
            name: till
            sources: {sales: {columns: {amount: int}}}
            tables: {sale: {from: sales}}
            """;
    private static final byte NEWER = 99;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({".segment, the log", "manifest, the checkpoint", "plan, the record of the plan"})
    void aNewerFileInTheDataFolderIsRefusedAndLeftAsItIs(String nameEnd, String format) throws IOException {
        Path pipeline = Files.writeString(folder.resolve("till.yaml"), PIPELINE);
        Path sales = Files.writeString(folder.resolve("sales.csv"), "amount\n1\n");
        Invocation.of("load", pipeline, sales).exitedWith(0);
        Path file = find(nameEnd);
        if (nameEnd.equals(".segment")) {
            raiseVersionAfter("freshet log", file);
        } else {
            DurableFiles.writeChecked(file, new ByteWriter().writeByte(NEWER));
        }
        byte[] newer = Files.readAllBytes(file);

        assertThat(Invocation.of("load", pipeline, sales).failedWith(1))
                .contains(folder.toString(), format + " has format version " + NEWER, "upgrade Freshet");
        assertThat(file).hasBinaryContent(newer);
    }

    @Test
    void aNewerSpoolIsRefused() throws IOException {
        FlowRegulator.Builder sender = FlowRegulator.builder("till", folder).to(FreshetProcess.freeAddress());
        sender.open().close();
        raiseVersionAfter("freshet spool", find(".segment"));

        assertThatThrownBy(sender::open)
                .isInstanceOf(FreshetException.class)
                .hasMessageContainingAll(folder.toString(), "the spool has format version " + NEWER, "upgrade Freshet");
    }

    private Path find(String nameEnd) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(nameEnd))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static void raiseVersionAfter(String signature, Path segment) throws IOException {
        byte[] bytes = Files.readAllBytes(segment);
        bytes[signature.length()] = NEWER;
        Files.write(segment, bytes);
    }
}
