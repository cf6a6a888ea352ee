package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.spec.FileFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    private static final String[] COLUMNS = {"id: int", "café: varchar(4)"};
    private static final ReadSettings SETTINGS = Reading.keyless(COLUMNS);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"UTF-8, false", "UTF-8, true", "UTF-16LE, true", "UTF-16BE, true", "UTF-32LE, true"})
    void utf8AndMarkedTextNeedNoSettingPlainOrGzipped(String encoding, boolean marked) throws IOException {
        for (String text : List.of("id,café\n1,Zoë€\n", "{\"id\": 1, \"café\": \"Zoë€\"}\n")) {
            byte[] bytes = ((marked ? "\uFEFF" : "") + text).getBytes(Charset.forName(encoding));
            assertThat(read(bytes, SETTINGS).rows()).containsExactly("1|Zoë€");
            assertThat(read(gzip(bytes), SETTINGS).rows()).containsExactly("1|Zoë€");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16"})
    void theFirstAccentMayComeLongAfterTheSample(String encoding) throws IOException {
        byte[] bytes = ("id,label\n" + "1,plain\n".repeat(50_000) + "2,Zoë\n").getBytes(Charset.forName(encoding));
        assertThat(read(bytes, Reading.keyless("id: int", "label: text")).rows())
                .hasSize(50_001)
                .last()
                .isEqualTo("2|Zoë");
    }

    @ParameterizedTest
    @CsvSource({
        "windows-1252, 0, 'id,café\n1,a', line 1 is not UTF-8; set encoding: windows-1252",
        "windows-1251, 0, 'id\n1\nМир', line 3 is not UTF-8; set encoding: windows-1252",
        "windows-1252, 200000, 'id\nZoë', line 200002 is not UTF-8; set encoding: windows-1252",
        "windows-1252, 0, '{\"id\": 1, \"café\": 2}', line 1 is not UTF-8; set encoding: windows-1252",
        "UTF-16LE, 0, 'id\n1', set encoding: UTF-16LE",
        "UTF-16BE, 0, 'id\n1', set encoding: UTF-16BE"
    })
    void anyOtherEncodingIsAskedForWhereverItFirstShows(String encoding, int plainRows, String text, String message)
            throws IOException {
        String content = text.replaceFirst("\n", "\n" + "1\n".repeat(plainRows));
        Path file = Files.write(folder.resolve("export"), content.getBytes(Charset.forName(encoding)));

        assertThatThrownBy(() -> ChangeReader.check(file, SETTINGS)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, Zoë", "windows-1252, Zoë€", "Shift_JIS, 表示", "windows-1251, Мир", "IBM037, Zoë"})
    void aDeclaredEncodingIsUsed(String name, String text) throws IOException {
        Charset encoding = Charset.forName(name);
        ReadSettings settings = Reading.settings(
                new FileFormat(null, null, true, encoding, null, null), List.of(), "id: int", "label: text");
        assertThat(read(("id,label\n1," + text + "\n").getBytes(encoding), settings)
                        .rows())
                .containsExactly("1|" + text);
    }

    @Test
    void damageInAFileOfKnownEncodingRefusesItsRowAlone() throws IOException {
        byte[] utf8 = "id,café\n1,é\n2,é\n3,?\n".getBytes(UTF_8);
        utf8[utf8.length - 2] = (byte) 0xE9;
        assertThat(read(utf8, Reading.settings(FileFormat.DETECTED.withEncoding(UTF_8), List.of(), COLUMNS))
                        .refusals())
                .singleElement()
                .asString()
                .startsWith("4 café: ")
                .contains("set encoding: ");

        byte[] utf16 = "\uFEFFid,café\n1,?\n2,😀\n".getBytes(UTF_16BE);
        utf16[2 * "_id,café\n1,".length()] = (byte) 0xD8;
        Reading reading = read(utf16, SETTINGS);
        assertThat(reading.refusals()).singleElement().asString().startsWith("2 café: ");
        assertThat(reading.rows()).containsExactly("2|😀");
    }

    @Test
    void gzipMembersFollowOneAnother() throws IOException {
        byte[] joined = new ByteWriter()
                .write(gzip("id\n1\n".getBytes(UTF_8)))
                .write(gzip("2\n".getBytes(UTF_8)))
                .toByteArray();
        assertThat(read(joined, SETTINGS).rows()).containsExactly("1|∅", "2|∅");
    }

    @Test
    void whatIsNoWholeTextFileFailsInOneLine() throws IOException {
        byte[] zipped = gzip(("id\n" + "12345\n".repeat(100)).getBytes(UTF_8));
        assertThatThrownBy(() -> read(Arrays.copyOf(zipped, zipped.length - 10), SETTINGS))
                .isInstanceOf(FreshetException.class)
                .hasMessageEndingWith("its gzip data is damaged or cut short; get a whole copy");
        assertThatThrownBy(() -> read(new byte[] {'P', 'K', 3, 4, 0}, SETTINGS)).hasMessageContaining("save it as CSV");
    }

    @Test
    void aCheckFindsGzipDamageThatLiesPastTheSample() throws IOException {
        byte[] zipped = gzip(("id\n" + "12345\n".repeat(200_000)).getBytes(UTF_8));
        zipped[zipped.length - 8] ^= 1;
        Path file = Files.write(folder.resolve("items.csv.gz"), zipped);
        ChangeReader.open(file, SETTINGS).close();
        assertThatThrownBy(() -> ChangeReader.check(file, SETTINGS)).hasMessageContaining("gzip data is damaged");
    }

    private Reading read(byte[] bytes, ReadSettings settings) throws IOException {
        return Reading.of(Files.write(folder.resolve("export"), bytes), settings);
    }

    private static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        return zipped.toByteArray();
    }
}
