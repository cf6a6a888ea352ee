package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.type.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordChunkTest {
    private static final ReadSettings SETTINGS = Reading.keyless("id: int not null", "label: varchar(20)", "day: date");
    private static final String HEADER = "id,label,day\n";

    @TempDir
    Path folder;

    @Test
    void readingCanResumeAfterAnyChunkWithTheSameLinesAndDigest() throws IOException {
        Path file = Files.writeString(folder.resolve("items.csv"), "Title\n" + HEADER + untidyRows(200) + "7,last,");
        Reading whole = Reading.of(file, SETTINGS);
        byte[] content = Files.readAllBytes(file);
        MessageDigest digest = Digest.sha256();
        List<Changes> pieced = new ArrayList<>();
        for (FilePosition position = null; position == null || position.offset() < content.length; ) {
            try (ChangeReader reader = ChangeReader.open(file, SETTINGS.inChunksOf(7, 60), digest)) {
                assertThat(position == null || reader.skipTo(position)).isTrue();
                pieced.add(reader.next());
                position = reader.position();
                assertThat(digest.digest())
                        .isEqualTo(Digest.sha256().digest(Arrays.copyOf(content, (int) position.offset())));
            }
        }
        assertSame(new Reading(pieced, List.of()), whole);
        assertThat(pieced)
                .allSatisfy(changes -> assertThat(changes.rows().size()).isLessThanOrEqualTo(7));
    }

    @Test
    void recordsThatStraddleTheReadBufferComeOutWhole() throws IOException {
        String row = "1,\"a\"\"\r\nb\" ,\r\n";
        for (int shift = 0; shift < row.length(); shift++) {
            Reading reading =
                    Reading.of(folder.resolve("items.csv"), HEADER + "\n".repeat(shift) + row.repeat(20_000), SETTINGS);
            assertThat(reading.refusals()).isEmpty();
            assertThat(reading.rows().stream().filter("1|a\"\r\nb|∅"::equals).count())
                    .isEqualTo(20_000);
        }
    }

    @Test
    void severalThreadsGiveWhatOneDoes() throws Exception {
        Path file = Files.writeString(folder.resolve("items.csv"), HEADER + untidyRows(30_000));
        ExecutorService threads = Executors.newFixedThreadPool(3);
        List<Changes> chunks = new ArrayList<>();
        try (ChangeReader reader = ChangeReader.open(file, SETTINGS.inChunksOf(100, 1 << 20))) {
            ReadAhead ahead = new ReadAhead(reader, threads, 6);
            for (Changes changes = ahead.next(); changes != null; changes = ahead.next()) {
                chunks.add(changes);
            }
            assertThat(reader.fileBytesRead()).isEqualTo(Files.size(file));
        } finally {
            threads.shutdown();
        }
        assertSame(new Reading(chunks, List.of()), Reading.of(file, SETTINGS));
    }

    @Test
    void columnsThatAreNotStoredAreStillChecked() throws IOException {
        Path file = Files.writeString(folder.resolve("items.csv"), HEADER + untidyRows(300));
        Reading all = Reading.of(file, SETTINGS);
        Reading ids = Reading.of(file, SETTINGS.storingOnly(List.of("id")));
        assertThat(ids.refusals()).isEqualTo(all.refusals());
        assertThat(ids.rows())
                .isEqualTo(all.rows().stream()
                        .map(row -> row.substring(0, row.indexOf('|')) + "|∅|∅")
                        .toList());
    }

    @Test
    void aRowOverTheLimitIsRefusedWithoutBeingHeld() throws IOException {
        String fits = "x".repeat(Limits.MAX_ROW_BYTES - 2);
        String content = "id,label\n1," + fits + "\r\n2,y" + fits + "\n3," + fits + fits + "\n4,\"open\n" + "5," + fits
                + "\n6,z\n";
        Reading reading = Reading.of(folder.resolve("items.csv"), content, Reading.keyless("id: int", "label: text"));
        assertThat(reading.notes()).containsExactly("0|∅|2", "0|∅|6", "0|∅|7");
        assertThat(reading.refusals())
                .containsExactly(
                        "3 the row is over the limit of 8388608 bytes",
                        "4 the row is over the limit of 8388608 bytes",
                        "5 the quote that opens field 2 is not closed");
        assertThat(reading.unreadable())
                .allSatisfy(row -> assertThat(row.text().length()).isLessThan(2_000));
    }

    @Test
    void aWideSourceGetsChunksThatAPackCanHold() {
        String[] columns = IntStream.range(0, Limits.MAX_COLUMNS)
                .mapToObj(i -> "c" + i + ": int")
                .toArray(String[]::new);
        assertThat(Reading.keyless(columns).chunkRows()).isEqualTo(Limits.maxPackRows(columns.length));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id;label;day\n1.000;\"a\"\"\nb\";13.4.2026\r\n2,0;é;3 Feb 2026\n3;;2026-02-03\n",
                "{\"id\": 1, \"label\": {\"a\": [1, \"\\u00e9\"]}}\n{\"id\": 2e0, \"day\": \"2026-02-03\", \"_op\": \"insert\"}\n"
            })
    void damagedBytesGiveRowsRefusalsOrOneClearLine(String original) throws IOException {
        byte[] troublemakers = "\"\n\r,;.{}[\\ -/e0\0".getBytes(UTF_8);
        for (int seed = 0; seed < 600; seed++) {
            Random random = new Random(seed);
            byte[] bytes = original.getBytes(seed % 10 == 0 ? UTF_16 : UTF_8);
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                bytes[random.nextInt(bytes.length)] = random.nextBoolean()
                        ? (byte) random.nextInt()
                        : troublemakers[random.nextInt(troublemakers.length)];
            }
            Path file = Files.write(folder.resolve("damaged"), Arrays.copyOf(bytes, bytes.length - random.nextInt(8)));
            try {
                Reading reading = Reading.of(file, SETTINGS);
                assertThat(reading.refusals())
                        .allSatisfy(reason -> assertThat(reason).hasLineCount(1));
                assertThat(reading.rows()).noneMatch(row -> row.startsWith("∅") || row.contains("\uFFFD"));
            } catch (FreshetException e) {
                assertThat(e.getMessage()).as("seed %d", seed).hasLineCount(1).contains("damaged");
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }

    private static void assertSame(Reading actual, Reading expected) {
        assertThat(actual.rows()).isNotEmpty().isEqualTo(expected.rows());
        assertThat(actual.notes()).isEqualTo(expected.notes());
        assertThat(actual.unreadable()).isNotEmpty().isEqualTo(expected.unreadable());
    }

    private static String untidyRows(int count) {
        List<String> rests = List.of(
                ",a,2026-02-03\n",
                ",\"two\nlines\",\r\n",
                ",\"open,\n",
                ",a,never\n",
                ",,\n\n",
                ",far too long for its column,\n");
        Random random = new Random(count);
        return IntStream.range(0, count)
                .mapToObj(id -> id + rests.get(random.nextInt(rests.size())))
                .collect(Collectors.joining());
    }
}
