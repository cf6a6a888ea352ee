package dev.freshet.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.block.Reject;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files of a source with no key that change after they were sent. */
class ChangedFileTest {
    private static final String HEADER = "id,label\n";

    private final List<String> notices = new ArrayList<>();
    private FakeStagingArea area = new FakeStagingArea();
    private Schema schema = Schema.parse("id: int not null", "label: text");
    private RejectedLines rejects = RejectedLines.UNKNOWN;
    private int chunkRows = 2;
    private boolean asNew;

    @TempDir
    Path folder;

    @Test
    void onlyMendedAndAddedLinesAreSentRoundAfterRound() throws Exception {
        send(HEADER + "x,a\n2,b\ny,c\nz,d\n5,e\n");

        assertThat(send(HEADER + "1,a\n2,b\ny,c\nzz,d\n5,e\n6,f\n")).isEqualTo("mended: 3 new rows, 1 rejected");
        assertThat(notices).singleElement().asString().endsWith("stay rejected: 1");
        assertThat(send(HEADER + "1,a\n2,b\n4,d\n5,e\n6,f\n")).isEqualTo("mended: 1 new row");
        assertThat(send(HEADER + "1,a\n2,b\n4,d\n5,e\n6,f\n7,g\n")).isEqualTo("grown: 1 new row");
        assertThat(send(HEADER + "x,a\n2,b\ny,c\nz,d\n5,e\n")).isEqualTo("already loaded");

        assertThat(area.rows).containsExactly("[2, b]", "[5, e]", "[1, a]", "[6, f]", "[4, d]", "[7, g]");
        assertThat(area.rejects).hasSize(4).last().asString().startsWith("5 zz,d");
    }

    @Test
    void aMendedLineMayEqualTheLoadedOneAfterIt() throws Exception {
        send(HEADER + "x,a\n1,a\n2,b\n");

        assertThat(send(HEADER + "1,a\n1,a\n2,b\n")).isEqualTo("mended: 1 new row");
    }

    @Test
    void aFileThatASpreadsheetSavedAgainHasTheSameRows() throws Exception {
        send(HEADER + "01,\"two\nlines\"\nx,b\n9,\"\"\n");

        assertThat(send("\uFEFFlabel;id\r\n\"two\r\nlines\";1\r\n\"b\";2\r\n;9"))
                .isEqualTo("mended: 1 new row");
        assertThat(send(HEADER + "1,\"two\nlines\"\n2,b\n9,\n")).isEqualTo("already loaded");
        assertThat(send("id,label\r\n1,\"two\nlines\"\r\n2,b\r\n9,\r\n4,d\r\n")).isEqualTo("grown: 1 new row");
        assertThat(area.rows).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1,a\n2,B\nx,c\n4,d\n",
                "1,a\nx,c\n4,d\n",
                "1,a\n9,z\n2,b\n3,c\n4,d\n",
                "2,b\n1,a\nx,c\n4,d\n",
                "1,a\n2,b\n3,c\n4,D\n",
                "1,a\n2,b\n",
                "7,g\n8,h\n4,d\n"
            })
    void anyOtherChangeIsRefusedUnlessTheFileIsToBeLoadedAsNew(String rows) throws Exception {
        send(HEADER + "1,a\n2,b\nx,c\n4,d\n");

        assertRefused(HEADER + rows, "differs from them at row");

        asNew = true;
        assertThat(send(HEADER + rows))
                .startsWith("changed: loaded as a new file: " + rows.lines().count());
        assertThat(send(HEADER + rows)).isEqualTo("already loaded");
    }

    @Test
    void theRefusalNamesTheRow() throws Exception {
        send(HEADER + "1,a\nx,b\n3,c\n4,d\n5,e\n");

        assertRefused(HEADER + "1,a\n2,b\n3,c\n4,D\n5,e\n", "at row 4,");
    }

    @Test
    void anEarlierContentOfThePathCanBeMendedToo() throws Exception {
        send(HEADER + "1,a\nx,b\n");
        assertThat(send(HEADER + "x,b\n3,c\n")).startsWith("changed");

        assertThat(send(HEADER + "1,a\n2,b\n")).isEqualTo("mended: 1 new row");
    }

    @Test
    void whatWasAddedToTheMendedFileIsNotAddedAgainWithTheUnmendedOne() throws Exception {
        send(HEADER + "1,a\nx,b\n");
        send(HEADER + "1,a\n2,b\n3,c\n");

        assertRefused(HEADER + "1,a\nx,b\n3,c\n", "at row 2,");
    }

    @Test
    void aColumnThatTheSourceHasGainedDoesNotMakeTheRowsNew() throws Exception {
        send("id,label,n\n1,a,5\nx,b,6\n");
        schema = Schema.parse("id: bigint not null", "n: int", "label: text");
        assertThat(send("id,label,n\n1,a,5\n2,b,6\n")).isEqualTo("mended: 1 new row");

        schema = Schema.parse("id: decimal(9,2) not null", "label: text");
        assertRefused("id,label\n1,a\n2,b\n", "present columns");
    }

    @Test
    void withNoRecordOfItsRowsAFileMayOnlyGrow() throws Exception {
        send(HEADER + "1,a\nx,b\n");
        area.cursors.replaceAll((sender, cursor) -> cursor.replaceFirst("^2 (.*,w),.*", "1 $1"));

        assertThat(send(HEADER + "1,a\nx,b\n3,c\n")).isEqualTo("grown: 1 new row");
        assertRefused(HEADER + "1,a\n2,b\n3,c\n", "not on record");

        asNew = true;
        send(HEADER + "4,d\n");
        asNew = false;
        assertThat(send(HEADER + "5,e\n")).startsWith("changed");
    }

    @Test
    void aDamagedOrLostListIsNoRecord() throws Exception {
        send(HEADER + "1,a\nx,b\n");
        Path list = lists().get(0);
        byte[] sound = Files.readAllBytes(list);
        for (int at = sound.length - 2 * Long.BYTES; at < sound.length; at++) {
            byte[] damaged = sound.clone();
            damaged[at] ^= 1;
            Files.write(list, damaged);
            assertRefused(HEADER + "1,a\n2,b\n", "not on record");
        }
        Files.delete(list);

        assertRefused(HEADER + "1,a\n2,b\n", "not on record");
        assertThat(send(HEADER + "1,a\nx,b\n3,c\n")).isEqualTo("grown: 1 new row");
    }

    @Test
    void aFileIsSentEvenIfItsRowsCannotBeNoted() throws Exception {
        Files.createFile(folder.resolve("lists"));

        assertThat(send(HEADER + "1,a\n2,b\n3,c\n")).isEqualTo("3 rows");
        assertThat(notices).singleElement().asString().contains("cannot be noted in");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void theRejectsOfMendedRowsAreSupersededOnceWhereverTheSenderDies(int stagedBlocks) throws Exception {
        Reject.Id mended = new Reject.Id(1, "positive", 0, 0);
        Reject.Id left = new Reject.Id(2, "positive", 0, 0);
        rejects = (file, sink) -> {
            if (!area.superseded.contains(mended)) {
                sink.rejectedByStep(mended, new PackBuilder(schema).add(-2, "b").build());
            }
            sink.rejectedByStep(left, new PackBuilder(schema).add(-4, "d").build());
        };
        send(HEADER + "1,a\n-2,b\n3,c\n-4,d\n");
        String content = HEADER + "1,a\n2,b\n3,c\n-4,d\n5,e\n";

        area.blocksBeforeCrash = stagedBlocks;
        sendUntilDone(content);

        assertThat(area.rows.subList(4, area.rows.size())).containsExactly("[2, b]", "[5, e]");
        assertThat(area.superseded).containsExactly(mended);
        assertRefused(content.replace("2,b", "22,b"), "at row 2,");
    }

    @Test
    void randomRoundsOfMendingWithCrashesLoadEachRowOnce() throws Exception {
        for (int seed = 0; seed < 60; seed++) {
            Random random = new Random(seed);
            area = new FakeStagingArea();
            // Few values, so that many rows are equal.
            List<String> lines = new ArrayList<>(List.of("9,first"));
            for (int round = 0; round < 5; round++) {
                for (int line = lines.size() - 1; line >= 0; line--) {
                    if (lines.get(line).startsWith("x") && random.nextBoolean()) {
                        lines.remove(line);
                        lines.addAll(line, randomLines(random, random.nextInt(3)));
                    }
                }
                lines.addAll(randomLines(random, random.nextInt(8)));
                area.blocksBeforeCrash = random.nextInt(6);
                String lineEnd = random.nextInt(4) == 0 ? "\r\n" : "\n";
                sendUntilDone(
                        "id,label" + lineEnd + String.join(lineEnd, lines) + (random.nextBoolean() ? lineEnd : ""));

                assertThat(area.rows)
                        .as("seed %d, round %d", seed, round)
                        .containsExactlyInAnyOrderElementsOf(lines.stream()
                                .filter(line -> !line.startsWith("x"))
                                .map(line -> "[" + line.replace(",", ", ") + "]")
                                .toList());
            }
            DurableFiles.deleteTree(folder.resolve("lists"));
        }
    }

    @Test
    void aLongFileOfEqualRowsAndManyBadOnesIsComparedInOnePass() throws Exception {
        chunkRows = 8_192;
        String bad = IntStream.range(0, 20_000).mapToObj(i -> "x" + i + ",b\n").collect(Collectors.joining());
        send(HEADER + bad + "1,a\n".repeat(50_000) + "2,z\n");

        assertRefused(HEADER + "1,a\n".repeat(100_000), "at row 70,001");
        assertThat(send(HEADER + "1,a\n".repeat(70_000) + "2,z\n")).isEqualTo("mended: 20,000 new rows");
    }

    private static List<String> randomLines(Random random, int count) {
        return Stream.generate(() -> (random.nextInt(3) == 0 ? "x" : "") + random.nextInt(3) + ",a")
                .limit(count)
                .toList();
    }

    private void sendUntilDone(String content) throws IOException, InterruptedException {
        try {
            send(content);
        } catch (FakeStagingArea.Crash e) {
            send(content);
        }
        area.blocksBeforeCrash = Integer.MAX_VALUE;
    }

    private void assertRefused(String content, String reason) {
        int sent = area.rows.size() + area.rejects.size();
        assertThatThrownBy(() -> send(content)).hasMessageContainingAll(reason, "--as-new");
        assertThat(area.rows.size() + area.rejects.size()).isEqualTo(sent);
        assertThat(area.connected).isEmpty();
    }

    private List<Path> lists() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("lists"))) {
            return files.toList();
        }
    }

    private String send(String content) throws IOException, InterruptedException {
        ReadSettings settings = ReadSettings.of(
                        new SourceSpec("sales", schema, List.of()), FileFormat.DETECTED, ZoneOffset.UTC)
                .inChunksOf(chunkRows, 1 << 20);
        SourceFile file = new SourceFile(Files.writeString(folder.resolve("file.csv"), content), settings)
                .resentOn(new ResendTerms(Optional.of(folder.resolve("lists")), rejects, asNew));
        SendListener listener = new SendListener() {
            @Override
            public void notice(String message) {
                notices.add(message);
            }
        };
        String summary =
                new FileSender(area).send(List.of(file), listener).get(0).summary();
        return summary.substring((file.path() + ": ").length());
    }
}
