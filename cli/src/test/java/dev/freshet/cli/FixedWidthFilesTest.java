package dev.freshet.cli;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FixedWidthFilesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeCopybook() throws IOException {
        Files.writeString(folder.resolve("sale.cpy"), """
                01 SALE.
                   05 SALE-ID PIC 9(2).
                   05 FILLER  PIC X.
                   05 AMOUNT  PIC S9V99 COMP-3.
                """);
    }

    @Test
    void aFileThatWasCutWithinARecordGoesOnFromThatRecord() throws IOException {
        Path pipeline = pipeline("format: {copybook: sale.cpy, record: rdw, encoding: cp037}");
        Path file = Files.write(folder.resolve("sales.dat"), HexFormat.of().parseHex("00090000f0f140125c00090000f0"));

        Invocation.of("load", pipeline, "sales=" + file).exitedWith(3);
        Files.write(file, HexFormat.of().parseHex("f240050d00090000f0f3404040"), APPEND);
        Invocation.of("load", pipeline, "sales=" + file).exitedWith(0);

        assertThat(Invocation.rows(pipeline, "select sale_id, amount from sales order by 1"))
                .containsExactly("1,1.25", "2,-0.50", "3,");
    }

    @Test
    void aSnapshotOfTheRecordsMendsAKeyedSource() throws IOException {
        Path pipeline = pipeline("key: [sale_id], format: {copybook: sale.cpy}");
        Path file = Files.write(folder.resolve("sales.dat"), HexFormat.of().parseHex("303120125c303220100c"));
        Invocation.of("load", pipeline, "sales=" + file).exitedWith(0);

        Files.write(file, HexFormat.of().parseHex("303220200c303320300c"));
        Invocation.of("load", pipeline, "sales=" + file, "--snapshot").exitedWith(0);

        assertThat(Invocation.rows(pipeline, "select sale_id, amount from sales order by 1"))
                .containsExactly("2,2.00", "3,3.00");
    }

    @Test
    void plainWidthsFollowTheColumnsOrNameTheFields() throws IOException {
        Path file = Files.writeString(folder.resolve("sales.txt"), " 1Zoë  12.5\n");
        for (String widths : new String[] {"[2, 6, 4]", "{id: 2, name: 5, gap: 1, amount: 4}"}) {
            Path pipeline =
                    pipeline("format: {widths: " + widths + "}, columns: {id: int, name: text, amount: double}");

            Invocation.of("batch", pipeline, "sales=" + file, "--out", folder.resolve("out"))
                    .exitedWith(0);

            assertThat(folder.resolve("out/sales.csv"))
                    .content()
                    .isEqualToNormalizingNewlines("id,name,amount\n1,Zoë,12.5\n");
        }
    }

    @Test
    void settingsThatDoNotFitAreNamed() throws IOException {
        assertThat(mistake("format: {copybook: sale.cpy}, columns: {amuont: int}"))
                .contains("the record has no field \"amuont\"", "\"amount\"");
        assertThat(mistake("format: {copybook: absent.cpy}")).contains("absent.cpy: cannot read the copybook");
        assertThat(mistake("format: {record: rdw}, columns: {id: int}")).contains("record needs a copybook or widths");
        assertThat(mistake("format: {widths: [1, 2]}, columns: {id: int}")).contains("2 widths for 1 columns");
    }

    private String mistake(String source) throws IOException {
        return Invocation.of("validate", pipeline(source)).failedWith(2);
    }

    private Path pipeline(String source) throws IOException {
        return Files.writeString(
                folder.resolve("shop.yaml"),
                "name: shop\nsources:\n  sales: {" + source + "}\ntables:\n  sales: {from: sales}\n");
    }
}
