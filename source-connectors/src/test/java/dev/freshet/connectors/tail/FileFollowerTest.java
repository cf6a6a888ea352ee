package dev.freshet.connectors.tail;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.CursorFormat;
import dev.freshet.connectors.agent.Damage;
import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.formats.ReadSettings;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFollowerTest {
    private static final String HEADER = "id,amount\n";
    private static final SourceSpec SALES = new SourceSpec("sales", Schema.parse("id: int", "amount: text"), List.of());

    private final RecordingStaging staging = new RecordingStaging();

    @TempDir
    private Path folder;

    @TempDir
    private Path dataFolder;

    private String pattern = "sales.csv";
    private FileFormat format = FileFormat.DETECTED;
    private Duration clockAhead = Duration.ZERO;
    private FileFollower follower;

    @AfterEach
    void stop() {
        if (follower != null) {
            follower.close();
            follower = null;
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLineWaitsForItsEnd(boolean restarts) throws Exception {
        append("sales.csv", HEADER + "4,1\n5,12");
        clockAhead = Duration.ofMinutes(5);
        assertThat(poll()).containsExactly("4|1");
        assertThat(staging.notices()).singleElement().asString().contains("line 3 waits for its line end");
        stopIf(restarts);
        append("sales.csv", "50\n");
        assertThat(poll()).containsExactly("4|1", "5|1250");
    }

    @Test
    void aParquetFileIsSentOnceItIsComplete() throws Exception {
        pattern = "*.parquet";
        byte[] whole = parquet("SELECT range AS id, md5(range::VARCHAR) AS amount FROM range(5000)");
        Files.write(folder.resolve("a.parquet"), Arrays.copyOf(whole, whole.length - 1));
        assertThat(poll()).isEmpty();
        assertThat(staging.notices()).isEmpty();

        Files.write(folder.resolve("a.parquet"), whole);
        assertThat(poll()).hasSize(5_000);
        stop();
        Files.write(folder.resolve("b.parquet"), parquet("SELECT -1 AS id, 'last' AS amount"));
        Files.write(folder.resolve("c.parquet"), Arrays.copyOf(whole, 100));
        clockAhead = Duration.ofMinutes(5);
        assertThat(poll()).hasSize(5_001).endsWith("-1|last");
        assertThat(staging.notices()).singleElement().asString().contains("c.parquet", "cut short");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "windows-1252"})
    void aFileThatComesAByteAtATimeGivesTheRowsOfTheWhole(String encoding) throws Exception {
        format = format.withEncoding(Charset.forName(encoding));
        for (byte next : "Sales\r\nid;amount\r\n1;\"a\r\nb\"\r\n2;Zoë\r\n".getBytes(encoding)) {
            Files.write(
                    folder.resolve("sales.csv"),
                    new byte[] {next},
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
            poll();
        }
        assertThat(poll()).containsExactly("1|a\r\nb", "2|Zoë");
        assertThat(staging.rejects()).isEmpty();
    }

    @Test
    void aNewFileThatIsNotUtf8WaitsForItsEncoding() throws Exception {
        Files.writeString(folder.resolve("sales.csv"), HEADER + "1,a\n2,Zoë\n", ISO_8859_1);
        clockAhead = Duration.ofMinutes(5);
        assertThat(poll()).isEmpty();
        assertThat(staging.notices()).singleElement().asString().contains("line 3 is not UTF-8; set encoding: ");

        stop();
        format = format.withEncoding(ISO_8859_1);
        assertThat(poll()).containsExactly("1|a", "2|Zoë");
    }

    /** Under UTF-8, bytes are counted and hashed as they lie, as the first release did those that it guessed at. */
    @Test
    void aFileThatWasFollowedUndecodedGoesOnUnderItsEncoding() throws Exception {
        format = format.withEncoding(UTF_8);
        Path file = Files.writeString(folder.resolve("sales.csv"), HEADER + "1,é\n2,b\n3,éé\n", ISO_8859_1);
        assertThat(poll()).containsExactly("2|b");

        format = format.withEncoding(ISO_8859_1);
        for (String line : List.of("4,Zoë\n", "5,e\n")) {
            stop();
            Files.writeString(file, line, ISO_8859_1, StandardOpenOption.APPEND);
            poll();
        }
        assertThat(poll()).containsExactly("2|b", "4|Zoë", "5|e");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[A,\nB,C]", "ABC", "A\nBC\n"})
    void jsonInAnyShapeMayComeAByteAtATime(String shape) throws Exception {
        pattern = "sales.json";
        for (char next :
                shape.replaceAll("[ABC]", "{\"id\":1,\"amount\":\"$0\"}").toCharArray()) {
            append("sales.json", String.valueOf(next));
            poll();
        }
        assertThat(poll()).containsExactly("1|A", "1|B", "1|C");
        assertThat(staging.rejects()).isEmpty();
    }

    @Test
    void nulBytesThatATruncationLeavesAreNoRow() throws Exception {
        pattern = "sales.log";
        String first = "{\"id\":1}\n";
        append("sales.log", first);
        poll();
        Files.writeString(folder.resolve("sales.log"), "\0".repeat(first.length()));
        poll();
        append("sales.log", "{\"id\":2}\n");
        poll();

        assertThat(poll()).hasSize(2).last().asString().startsWith("2|");
        assertThat(staging.rejects()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"sales.csv, false", "sales.csv, true", "sales*, false", "sales*, true"})
    void copyAndTruncateLosesAndRepeatsNothing(String glob, boolean restarts) throws Exception {
        pattern = glob;
        append("sales.csv", HEADER + lines(0, 10));
        poll();
        stopIf(restarts);
        append("sales.csv", lines(10, 15));
        Files.copy(folder.resolve("sales.csv"), folder.resolve("sales.csv.1"));
        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(15, 35));
        assertThat(poll()).isEqualTo(rows(35));
        stop();
        assertThat(poll()).isEqualTo(rows(35));
        assertThat(staging.notices()).isEmpty();
    }

    @Test
    void aCopyThatIsOvertakenByTheReadingAddsNothing() throws Exception {
        pattern = "sales*";
        append("sales.csv", HEADER + lines(0, 10));
        Files.copy(folder.resolve("sales.csv"), folder.resolve("sales.csv.1"));
        append("sales.csv", lines(10, 12));
        poll();
        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(12, 14));
        assertThat(poll()).isEqualTo(rows(14));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void onlyTheMendedLinesOfAnEditedFileAreRead(boolean restarts, boolean backedUp) throws Exception {
        append("sales.csv", HEADER + "x,0\n" + lines(1, 3) + "y,30\n" + lines(4, 5));
        poll();
        for (String content :
                List.of(lines(0, 3) + "y,30\n" + lines(4, 6), lines(0, 7).replace("\n", "\r\n"))) {
            stopIf(restarts);
            if (backedUp) {
                Files.move(
                        folder.resolve("sales.csv"), folder.resolve("sales.csv~"), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.writeString(folder.resolve("sales.csv"), HEADER + content);
            poll();
        }
        append("sales.csv", lines(7, 9));

        assertThat(poll()).containsExactlyInAnyOrderElementsOf(rows(9));
        assertThat(staging.rejects()).hasSize(2);
        assertThat(staging.notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void mendingGoesOnAfterACrash(int commits) throws Exception {
        append("sales.csv", HEADER + "x,0\n" + lines(1, 3) + "y,30\n");
        poll();
        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(0, 5));
        AtomicInteger left = new AtomicInteger(commits);
        staging.afterCommit(() -> {
            if (left.decrementAndGet() == 0) {
                throw new CancellationException();
            }
        });

        assertThat(pollThroughCrashes()).containsExactlyInAnyOrderElementsOf(rows(5));
        append("sales.csv", lines(5, 6));
        assertThat(pollThroughCrashes()).containsExactlyInAnyOrderElementsOf(rows(6));
    }

    @Test
    void aFileWhoseSentRowsWereEditedWaitsUntilThatIsUndone() throws Exception {
        clockAhead = Duration.ofMinutes(1);
        append("sales.csv", HEADER + lines(0, 5));
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(0, 6).replace("2,20", "2,21"));
        assertThat(poll()).isEqualTo(rows(5));
        assertThat(staging.stall("sales")).contains("was edited at row 3", "from line 7 on");

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(0, 6));
        assertThat(poll()).isEqualTo(rows(6));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 6, 9})
    void aLogWhoseFirstRowsAreCutOffIsNotReadAgain(int cut) throws Exception {
        clockAhead = Duration.ofMinutes(1);
        append("sales.csv", HEADER + lines(0, 10));
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(cut, 12));
        assertThat(poll()).isEqualTo(rows(12));
        append("sales.csv", lines(12, 14));
        assertThat(poll()).isEqualTo(rows(14));
    }

    @Test
    void aFileThatWasFilteredDownToAFewOfItsRowsIsNotReadAgain() throws Exception {
        clockAhead = Duration.ofMinutes(1);
        append("sales.csv", HEADER + lines(0, 10));
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(2, 4) + lines(7, 8));

        assertThat(poll()).isEqualTo(rows(10));
        assertThat(staging.stall("sales")).contains("was edited");
    }

    @Test
    void aLogThatStartsAgainWithARowThatRepeatsLosesNone() throws Exception {
        clockAhead = Duration.ofMinutes(1);
        append("sales.csv", HEADER + lines(0, 4) + "7,beat\n7,beat\n");
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + "7,beat\n7,beat\n" + lines(4, 6));

        assertThat(poll()).hasSize(10);
    }

    @Test
    void aStartNotesTheRowsOfAFileWhoseListIsMissing() throws Exception {
        String twoLines = "500,\"a\nb\"\n";
        append("sales.csv", HEADER + "x,0\n" + lines(1, 500) + twoLines);
        poll();
        stop();
        Files.move(dataFolder.resolve("sent-rows"), dataFolder.resolve("lost"));
        append("sales.csv", lines(501, 503));
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(0, 500) + twoLines + lines(501, 504));

        assertThat(poll()).hasSize(504).doesNotHaveDuplicates();
    }

    @Test
    void aLogThatStartsAgainMayRepeatAFewRows() throws Exception {
        clockAhead = Duration.ofMinutes(1);
        append("sales.csv", HEADER + lines(0, 4));
        poll();

        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(0, 1) + lines(4, 9));

        assertThat(poll()).hasSize(10);
    }

    @Test
    void aFileThatComesBackAfterDaysIsNotReadAgain() throws Exception {
        append("sales.csv", HEADER + lines(0, 3));
        poll();
        Files.move(folder.resolve("sales.csv"), dataFolder.resolve("away"));
        poll();
        clockAhead = Duration.ofDays(3);
        poll();

        Files.move(dataFolder.resolve("away"), folder.resolve("sales.csv"));

        assertThat(poll()).isEqualTo(rows(3));
    }

    @Test
    void aTruncationWithNoCopyIsReportedAndItsNewHeaderIsRead() throws Exception {
        append("sales.csv", HEADER + lines(0, 2));
        poll();
        Files.writeString(folder.resolve("sales.csv"), "amount,id\n20,2\n30,3\n40,4\n");
        assertThat(poll()).isEqualTo(rows(5));
        stop();
        assertThat(poll()).isEqualTo(rows(5));
        assertThat(staging.notices()).singleElement().asString().contains("truncated", "from line 4 on are MISSING");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales.csv", "sales*"})
    void filesRotatedAndZippedWhileNobodyLookedComeInOrder(String glob) throws Exception {
        pattern = glob;
        append("sales.csv", HEADER + lines(0, 3));
        poll();
        stop();
        append("sales.csv", lines(3, 5));
        zip("sales.csv", "sales.csv.2.gz");
        append("sales.csv.1", HEADER + lines(5, 8));
        append("sales.csv", HEADER + lines(8, 9));
        Files.setLastModifiedTime(folder.resolve("sales.csv.2.gz"), FileTime.fromMillis(1_000));
        Files.setLastModifiedTime(folder.resolve("sales.csv.1"), FileTime.fromMillis(2_000));
        assertThat(poll()).isEqualTo(rows(9));
    }

    @Test
    void aRenamedFileIsFollowedWhileItsWriterLingers() throws Exception {
        append("sales.csv", HEADER + lines(0, 1));
        poll();
        Files.move(folder.resolve("sales.csv"), folder.resolve("sales-20260203.csv"));
        append("sales.csv", HEADER + lines(0, 1));
        poll();
        append("sales-20260203.csv", "1,10\n2,20");
        assertThat(poll()).containsExactly("0|0", "0|0", "1|10");
        clockAhead = Duration.ofMinutes(1);
        assertThat(poll()).containsExactly("0|0", "0|0", "1|10", "2|20");
    }

    @Test
    void aDeletedFileIsReadToItsEnd() throws Exception {
        append("sales.csv", HEADER + lines(0, 1));
        poll();
        append("sales.csv", lines(1, 3));
        Files.delete(folder.resolve("sales.csv"));
        assertThat(poll()).isEqualTo(rows(3));
    }

    @Test
    void manyArrivalsAreEachReadOnceThoughSomeAreEqualAndOneIsBad() throws Exception {
        pattern = "in/**/*.csv";
        assertThat(poll()).isEmpty();
        Files.createDirectories(folder.resolve("in/north"));
        for (int file = 0; file < 60; file++) {
            append(
                    "in/" + (file % 2 == 0 ? "north/" : "") + "till " + file + " of 60.csv",
                    HEADER + lines(file / 3, file / 3 + 1));
        }
        append("in/bad.csv", "something,else\n1,2\n");
        append("in/.upload.csv", HEADER + lines(0, 1));
        clockAhead = Duration.ofMinutes(1);
        assertThat(poll()).hasSize(60);
        assertThat(staging.notices()).singleElement().asString().contains("bad.csv", "NOT followed");
        stop();
        assertThat(poll()).hasSize(60);
        assertThat(staging.cursors()).hasSizeGreaterThan(1);
        Damage.assertHarmless(
                staging.cursors().get(0), cursor -> CursorFormat.parse(cursor, "sales", 2, ContentMark::parse));
    }

    @Test
    void progressStandsStillWhileTheFolderIsMissingOrAFileCannotBeRead() throws Exception {
        pattern = "in/*.csv";
        clockAhead = Duration.ofMinutes(1);
        long start = System.nanoTime();
        poll();
        assertThat(staging.stall("sales")).startsWith("there is no folder");

        Files.createDirectory(folder.resolve("in"));
        append("in/bad.csv", "something,else\n1,2\n");
        poll();
        assertThat(staging.stall("sales")).contains("bad.csv");
        assertThat(staging.hasReadThrough("sales", start)).isFalse();

        Files.delete(folder.resolve("in/bad.csv"));
        long idle = System.nanoTime();
        poll();
        assertThat(staging.hasReadThrough("sales", idle)).isTrue();
    }

    @Test
    void progressStandsStillWhileAFileMayBeAnEditThatIsBeingSaved() throws Exception {
        append("sales.csv", HEADER + lines(0, 10));
        poll();
        stop();
        Files.writeString(folder.resolve("sales.csv"), HEADER + lines(100, 101) + lines(5, 6) + lines(101, 102));
        long rewritten = System.nanoTime();

        boolean sent = poll().contains("101|1010");

        assertThat(staging.hasReadThrough("sales", rewritten)).isEqualTo(sent);
        clockAhead = Duration.ofMinutes(1);
        assertThat(poll()).contains("101|1010");
        assertThat(staging.hasReadThrough("sales", rewritten)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, sales.csv", "2, sales*", "3, sales.csv", "4, sales*"})
    void randomGrowthRotationAndCrashesGiveEachRowOnce(long seed, String glob) throws Exception {
        Random random = new Random(seed);
        pattern = glob;
        staging.afterCommit(() -> {
            if (random.nextInt(8) == 0) {
                throw new CancellationException();
            }
        });
        int written = 0;
        int rotations = 0;
        append("sales.csv", HEADER + lines(written, ++written));
        pollThroughCrashes();
        for (int step = 0; step < 60; step++) {
            String rotated = "sales.csv." + rotations;
            switch (random.nextInt(8)) {
                case 0 -> Files.move(folder.resolve("sales.csv"), folder.resolve(rotated));
                case 1 -> Files.copy(folder.resolve("sales.csv"), folder.resolve(rotated));
                case 2 -> zip("sales.csv", rotated + ".gz");
                case 3 -> stop();
                case 4, 5 -> pollThroughCrashes();
                default -> append("sales.csv", lines(written, written += random.nextInt(20) == 0 ? 9_000 : 3));
            }
            if (Files.exists(folder.resolve(rotated)) || Files.exists(folder.resolve(rotated + ".gz"))) {
                Files.writeString(folder.resolve("sales.csv"), HEADER + lines(written, ++written));
                rotations++;
            }
        }
        assertThat(pollThroughCrashes().stream().sorted())
                .isEqualTo(rows(written).stream().sorted().toList());
        assertThat(staging.notices()).isEmpty();
    }

    private List<String> pollThroughCrashes() throws InterruptedException {
        while (true) {
            try {
                return poll();
            } catch (CancellationException crash) {
                stop();
            }
        }
    }

    private List<String> poll() throws InterruptedException {
        if (follower == null) {
            follower = new FileFollower(
                    new FileGlob(folder, pattern),
                    ReadSettings.of(SALES, format, ZoneOffset.UTC),
                    staging,
                    () -> Instant.now().plus(clockAhead),
                    Optional.of(dataFolder.resolve("sent-rows")));
        }
        for (int polls = 0; follower.poll(); polls++) {
            assertThat(polls).isLessThan(10);
        }
        return staging.history("sales");
    }

    private void stopIf(boolean restarts) {
        if (restarts) {
            stop();
        }
    }

    private void append(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void zip(String name, String zipped) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve(zipped)))) {
            Files.copy(folder.resolve(name), out);
        }
        Files.delete(folder.resolve(name));
    }

    private static String lines(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> id + "," + id * 10 + "\n")
                .collect(joining());
    }

    private static List<String> rows(int count) {
        return lines(0, count).replace(',', '|').lines().toList();
    }

    private byte[] parquet(String query) throws IOException, SQLException {
        Path file = folder.resolve("export");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
        }
        return Files.readAllBytes(file);
    }
}
