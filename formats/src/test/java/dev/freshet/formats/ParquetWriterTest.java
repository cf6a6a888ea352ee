package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.formats.output.ResultWriter;
import dev.freshet.formats.parquet.ParquetWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetWriterTest {
    private static final Schema ALL_TYPES = Schema.parse(
            "ok: boolean",
            "i: int",
            "l: bigint",
            "n: decimal(38,10)",
            "x: double",
            "a \"b\", 'c': varchar(9)",
            "raw: bytes",
            "day: date",
            "clock: timestamp",
            "at: instant",
            "doc: json");

    @TempDir
    Path folder;

    @Test
    void everyTypeKeepsItsValue() throws IOException {
        PackBuilder rows = new PackBuilder(ALL_TYPES)
                .add(
                        true,
                        Integer.MIN_VALUE,
                        Long.MIN_VALUE,
                        new BigDecimal("-1234567890123456789012345678.0123456789"),
                        Double.MIN_VALUE,
                        " \"\r\n\0,é",
                        new byte[] {-1, 0},
                        LocalDate.of(1, 1, 1),
                        LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                        Instant.parse("0001-01-01T00:00:00.000001Z"),
                        "[1.50]")
                .add(null, null, null, null, null, "", new byte[0], null, null, null, "null")
                .add(new Object[ALL_TYPES.size()]);

        assertThat(Duck.rows("SELECT COLUMNS(*)::VARCHAR FROM " + write(ALL_TYPES, rows)))
                .containsExactly(
                        "true|-2147483648|-9223372036854775808|-1234567890123456789012345678.0123456789|5e-324|"
                                + " \"\r\n\0,é|\\xFF\\x00|0001-01-01|9999-12-31 23:59:59.999999|0001-01-01 00:00:00.000001+00|[1.50]",
                        "null|null|null|null|null|||null|null|null|null",
                        "null|null|null|null|null|null|null|null|null|null|null");
    }

    @Test
    void anEmptyResultHasItsColumns() throws IOException {
        String file = write(ALL_TYPES, new PackBuilder(ALL_TYPES));

        assertThat(Duck.rows("FROM " + file)).isEmpty();
        assertThat(Duck.rows("SELECT column_name, column_type FROM (DESCRIBE FROM " + file + ")"))
                .containsExactly(
                        "ok|BOOLEAN",
                        "i|INTEGER",
                        "l|BIGINT",
                        "n|DECIMAL(38,10)",
                        "x|DOUBLE",
                        "a \"b\", 'c'|VARCHAR",
                        "raw|BLOB",
                        "day|DATE",
                        "clock|TIMESTAMP",
                        "at|TIMESTAMP WITH TIME ZONE",
                        "doc|JSON");
    }

    @Test
    void aSingleColumnKeepsItsNullsItsLongValuesAndItsOrder() throws IOException {
        Schema schema = Schema.parse("t\nu: text");
        PackBuilder rows = new PackBuilder(schema);
        for (String text : new String[] {null, "", "t\nu", null, "\"".repeat(3_000_000), "#", null}) {
            rows.add(new Object[] {text});
        }

        assertThat(Duck.rows("SELECT length(#1) FROM " + write(schema, rows)))
                .containsExactly("null", "0", "3", "null", "3000000", "1", "null");
    }

    /** Returns the file as SQL names it. */
    private String write(Schema schema, PackBuilder rows) throws IOException {
        Path file = folder.resolve("result.parquet");
        Path scratch = Files.createDirectory(folder.resolve("it's [a]=*"));
        try (OutputStream out = Files.newOutputStream(file);
                ResultWriter writer = new ParquetWriter(schema, out, scratch)) {
            writer.write(rows.build());
            writer.finish();
        }
        assertThat(scratch).isEmptyDirectory();
        return "'" + file + "'";
    }
}
