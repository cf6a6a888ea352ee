package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.formats.output.ResultWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultWriterTest {
    private static final Schema SCHEMA = Schema.parse("name: text", "amount: decimal(8,2)");

    @TempDir
    Path folder;

    @Test
    void csvAndJsonReadBackExactly() throws IOException {
        String[] columns = {
            "a, \"b\": text", "c: text", "n: decimal(38,3)", "x: double", "raw: bytes", "at: instant", "ok: boolean"
        };
        Schema schema = Schema.parse(columns);
        List<String> pieces =
                List.of("", " ", ",", "\"", "\n", "\r", ";", "\t", "é", "NULL", "\\N", "\0", "\u001a", "=", "c");
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            Supplier<Object> text = () -> random.ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            PackBuilder rows = new PackBuilder(schema);
            for (int row = 0; row < 40; row++) {
                Object[] values = {
                    text.get(),
                    text.get(),
                    new BigDecimal(new BigInteger(1 + random.nextInt(120), random).negate(), 3),
                    Math.round(random.nextGaussian() * 1e4) / 1e3,
                    text.get().toString().getBytes(UTF_8),
                    Times.instant(random.nextLong() >> 12),
                    random.nextBoolean()
                };
                values[random.nextInt(values.length)] = null;
                rows.add(values);
            }
            RowPack pack = rows.build();
            String jsonLines = write(ResultWriter::json, pack).replaceAll("(?m)^[\\[\\]]$|,$", "");
            for (String content : List.of(write(out -> ResultWriter.csv(schema, out), pack), jsonLines)) {
                Reading reading = Reading.of(folder.resolve("rows"), content, Reading.keyless(columns));
                assertThat(reading.refusals()).as("seed %d", seed).isEmpty();
                assertThat(write(ResultWriter::json, reading.chunks().get(0).rows()))
                        .as("seed %d", seed)
                        .isEqualTo(write(ResultWriter::json, pack));
            }
        }
    }

    @Test
    void rowsThatLookLikeNoneReadBackToo() throws IOException {
        String[] columns = {"a: text", "b: text"};
        RowPack pack = new PackBuilder(Schema.parse(columns))
                .add("a", "b")
                .add(" ", null)
                .add("", "")
                .build();
        String csv = write(out -> ResultWriter.csv(pack.schema(), out), pack);
        assertThat(Reading.of(folder.resolve("rows.csv"), csv, Reading.keyless(columns))
                        .rows())
                .containsExactly("a|b", " |∅", "|");
    }

    @Test
    void csvForSpreadsheetsKeepsTextFromBecomingFormulas() throws IOException {
        RowPack pack = new PackBuilder(SCHEMA)
                .add("=1+1", -5)
                .add(" @x", null)
                .add("a;=b", 1)
                .add("a=b", 1)
                .build();
        assertThat(write(out -> ResultWriter.spreadsheetCsv(SCHEMA, out), pack)).isEqualTo("""
                name,amount
                "'=1+1",-5.00
                "' @x",
                "a;=b",1.00
                a=b,1.00
                """);
    }

    @Test
    void aTableIsAlignedAndCannotSteerTheTerminal() throws IOException {
        RowPack pack =
                new PackBuilder(SCHEMA).add("東京", 1234.5).add("a\u001b\n", null).build();
        assertThat(write(out -> ResultWriter.table(SCHEMA, out), pack)).isEqualTo("""
                name        amount
                ---------  -------
                東京       1234.50
                a\\u001b\\n     NULL
                """);
    }

    @Test
    void aLongTableIsWrittenAsItComes() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultWriter table = ResultWriter.table(SCHEMA, out);
        for (int row = 0; row < 20_000; row++) {
            table.write(new PackBuilder(SCHEMA).add("row", row).build());
        }
        assertThat(out.size()).isPositive();
        table.finish();
        assertThat(out.toString(UTF_8).lines().count()).isEqualTo(20_002);
    }

    @Test
    void anEmptyResultIsStillWellFormed() throws IOException {
        RowPack none = RowPack.empty(SCHEMA);
        assertThat(write(ResultWriter::json, none)).isEqualTo("[]\n");
        assertThat(write(out -> ResultWriter.csv(SCHEMA, out), none)).isEqualTo("name,amount\n");
        assertThat(write(out -> ResultWriter.table(SCHEMA, out), none)).isEqualTo("name  amount\n----  ------\n");
    }

    private static String write(Function<OutputStream, ResultWriter> format, RowPack pack) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ResultWriter writer = format.apply(out);
        writer.write(pack);
        writer.finish();
        return out.toString(UTF_8);
    }
}
