package dev.freshet.connectors.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileSenderTest {
    private static final Schema SCHEMA = Schema.parse("id: int not null", "label: text");
    private static final SourceSpec KEYLESS = new SourceSpec("sales", SCHEMA, List.of());
    private static final SourceSpec KEYED = new SourceSpec("items", SCHEMA, List.of("id"));
    private static final String HEADER = "id,label\n";

    private final FakeStagingArea area = new FakeStagingArea();
    private final List<String> notices = new ArrayList<>();
    private final List<SendListener.Progress> progress = new ArrayList<>();
    private FileFormat format = FileFormat.DETECTED;
    private boolean listsRows = true;

    @TempDir
    Path folder;

    @Test
    void aFileIsLoadedOnceAndThenOnlyItsNewRows() throws Exception {
        assertThat(send(KEYLESS, HEADER + "1,a\nx,b\n")).isEqualTo("2 rows, 1 rejected");
        assertThat(send(KEYLESS, HEADER + "1,a\nx,b\n")).isEqualTo("already loaded");
        assertThat(send(KEYLESS, HEADER + "1,a\nx,b\n\n")).isEqualTo("already loaded");
        assertThat(send(KEYLESS, HEADER + "1,a\nx,b\n\n1,a\ny,c\n")).isEqualTo("grown: 2 new rows, 1 rejected");
        assertThat(area.rows).containsExactly("[1, a]", "[1, a]");
        assertThat(area.rejects).map(reject -> reject.substring(0, 5)).containsExactly("3 x,b", "6 y,c");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void afterACrashItGoesOnWhereItStopped(int stagedBlocks) throws Exception {
        String content = HEADER + "1,a\n2,\"b\nb\"\n3,c\n4,d\n5,e\n6,f\n7,g";
        area.blocksBeforeCrash = stagedBlocks;
        assertThatThrownBy(() -> send(KEYLESS, content)).isInstanceOf(FakeStagingArea.Crash.class);
        assertThat(area.connected).isEmpty();
        assertThat(send(KEYLESS, content)).startsWith("resumed: " + (7 - 2 * stagedBlocks) + " more row");
        assertThat(area.rows).containsExactly("[1, a]", "[2, b\nb]", "[3, c]", "[4, d]", "[5, e]", "[6, f]", "[7, g]");
    }

    @Test
    void otherContentIsANewFileWhoseOwnHeaderIsRead() throws Exception {
        send(KEYLESS, HEADER + "1,a\n");
        assertThat(send(KEYLESS, HEADER + "2,a\n")).isEqualTo("changed: loaded as a new file: 1 row");
        assertThat(send(KEYLESS, "label;id\nb;3\nc;4\n")).isEqualTo("changed: loaded as a new file: 2 rows");
        assertThat(area.rows).containsExactly("[1, a]", "[2, a]", "[3, b]", "[4, c]");
    }

    @Test
    void contentThatComesBackAddsNothingToAKeylessSource() throws Exception {
        send(KEYLESS, HEADER + "1,a\n");
        send(KEYLESS, HEADER + "2,b\n3,c\n");
        assertThat(send(KEYLESS, HEADER + "1,a\n")).isEqualTo("already loaded");
        assertThat(send(KEYLESS, HEADER + "1,a\n4,d\n5,e\n")).isEqualTo("grown: 2 new rows");
        assertThat(send(KEYLESS, HEADER + "2,b\n3,c\n")).isEqualTo("already loaded");
        assertThat(area.rows).containsExactly("[1, a]", "[2, b]", "[3, c]", "[4, d]", "[5, e]");
    }

    @Test
    void contentThatComesBackPutsAKeyedSourceBackAsItWas() throws Exception {
        send(KEYED, HEADER + "1,a\n");
        send(KEYED, HEADER + "1,b\n");
        assertThat(send(KEYED, HEADER + "1,a\n")).startsWith("changed");
        assertThat(area.rows).containsExactly("[1, a]", "[1, b]", "[1, a]");
    }

    @Test
    void aPathThatIsUsedOverAndOverKeepsACursorThatFitsABlock() throws Exception {
        for (int day = 0; day < 150; day++) {
            send(KEYLESS, HEADER + day + ",a\n");
        }
        assertThat(send(KEYLESS, HEADER + "120,a\n")).isEqualTo("already loaded");
        assertThat(area.rows).hasSize(150);
    }

    @Test
    void aLastLineMayGetItsLineEndLater() throws Exception {
        send(KEYLESS, HEADER + "1,a");
        assertThat(send(KEYLESS, HEADER + "1,a")).isEqualTo("already loaded");
        assertThat(send(KEYLESS, HEADER + "1,a\r")).isEqualTo("already loaded");
        assertThat(send(KEYLESS, HEADER + "1,a\r\n2,b\r\nx,c")).isEqualTo("grown: 2 new rows, 1 rejected");
        assertThat(area.rows).containsExactly("[1, a]", "[2, b]");
        assertThat(area.rejects).singleElement().asString().startsWith("4 x,c");
    }

    @Test
    void aLastLineThatWasUnreadableIsReadAgainOnceItIsComplete() throws Exception {
        send(KEYLESS, HEADER + "1,a\n2,\"b");
        send(KEYLESS, HEADER + "1,a\n2,\"bc\"\n3,d\n");
        assertThat(area.rows).containsExactly("[1, a]", "[2, bc]", "[3, d]");
    }

    @Test
    void aRowThatWasLoadedHalfWrittenIsReplacedInAKeyedSource() throws Exception {
        send(KEYED, HEADER + "5,12");
        send(KEYED, HEADER + "5,1250\n6,f\n");
        assertThat(area.rows).containsExactly("[5, 12]", "[5, 1250]", "[6, f]");
        assertThat(notices).singleElement().asString().contains("line 2 was loaded before it was complete");
    }

    @Test
    void aRowThatWasLoadedHalfWrittenIsReportedAndNotDoubledInAKeylessSource() throws Exception {
        send(KEYLESS, HEADER + "5,12");
        send(KEYLESS, HEADER + "5,125");
        send(KEYLESS, HEADER + "5,1250\n6,f\n");
        assertThat(area.rows).containsExactly("[5, 12]", "[6, f]");
        assertThat(area.rejects).hasSize(2).last().asString().startsWith("2 5,1250: the line was loaded before");
    }

    @ParameterizedTest
    @CsvSource({"UTF-16, false", "UTF-16LE, true", "windows-1252, false", "UTF-8, true"})
    void growthIsSeenThroughEncodingAndGzip(String encoding, boolean zipped) throws Exception {
        format = format.withEncoding(Charset.forName(encoding));
        Path file = folder.resolve("sales.csv");
        for (String content : List.of(HEADER + "1,a\n", HEADER + "1,a\n2,é\n", HEADER + "1,a\n2,é\n3,€\n")) {
            try (OutputStream plain = Files.newOutputStream(file);
                    OutputStream out = zipped ? new GZIPOutputStream(plain) : plain) {
                out.write(content.getBytes(Charset.forName(encoding)));
            }
            send(KEYLESS, file);
        }
        assertThat(area.rows).containsExactly("[1, a]", "[2, é]", "[3, €]");
    }

    /** Under UTF-8, bytes are counted and hashed as they lie, as the first release did those that it guessed at. */
    @Test
    void aFileThatWasSentUndecodedGoesOnUnderItsEncoding() throws Exception {
        listsRows = false;
        format = format.withEncoding(UTF_8);
        Path file = Files.writeString(folder.resolve("sales.csv"), HEADER + "1,éé\n2,b\n", ISO_8859_1);
        send(KEYLESS, file);

        format = format.withEncoding(ISO_8859_1);
        assertThat(send(KEYLESS, file)).containsExactly("already loaded");
        send(KEYLESS, Files.writeString(file, "3,é\n", ISO_8859_1, StandardOpenOption.APPEND));
        assertThat(area.rows).containsExactly("[2, b]", "[3, é]");
    }

    @Test
    void rowsThatAreAddedAboveAFooterAreNew() throws Exception {
        format = format.with(Dialect.OPEN.withFooter(1));
        send(KEYLESS, HEADER + "1,a\n\n1,Total\n");

        assertThat(send(KEYLESS, HEADER + "1,a\n2,b\n\n3,Total\n")).isEqualTo("grown: 1 new row");
        assertThat(area.rows).containsExactly("[1, a]", "[2, b]");
    }

    @Test
    void aFileIsTheSameUnderAnyOfItsNamesButNotForAnotherSource() throws Exception {
        Path file = Files.writeString(folder.resolve("sales.csv"), HEADER + "1,a\n");
        Path link = Files.createSymbolicLink(folder.resolve("latest.csv"), file);
        assertThat(send(KEYLESS, file, link, file)).containsExactly("1 row", "already loaded", "already loaded");
        assertThat(send(KEYED, file)).containsExactly("1 row");
    }

    @Test
    void manyFilesKeepTheirOrderOnFewConnections() throws Exception {
        Path[] files = new Path[70];
        for (int i = 0; i < files.length; i++) {
            files[i] = Files.writeString(folder.resolve(i + ".csv"), HEADER + i + ",a\n");
        }
        assertThat(send(KEYLESS, files)).hasSize(70).containsOnly("1 row");
        assertThat(area.rows)
                .isEqualTo(
                        IntStream.range(0, 70).mapToObj(i -> "[" + i + ", a]").toList());
        assertThat(area.mostConnected).isEqualTo(32);
        assertThat(area.connected).isEmpty();
    }

    @Test
    void progressRisesToTheTotals() throws Exception {
        String content = HEADER + "1,a\n".repeat(250);
        send(KEYLESS, content);
        assertThat(progress).map(SendListener.Progress::loadedRows).isSorted().contains(0L, 100L, 200L);
        assertThat(progress).last().isEqualTo(new SendListener.Progress(content.length(), content.length(), 250, 250));
    }

    @Test
    void nothingIsSentUnlessEveryFileCanBeRead() throws Exception {
        Path good = Files.writeString(folder.resolve("good.csv"), HEADER + "1,a\n");
        Path headless = Files.writeString(folder.resolve("headless.csv"), "1,a\n");
        assertThatThrownBy(() -> send(KEYLESS, good, headless)).hasMessageContaining("headless.csv: no line names");
        assertThatThrownBy(() -> send(KEYLESS, good, folder.resolve("gone.csv")))
                .hasMessageEndingWith("gone.csv: no such file");
        assertThatThrownBy(() -> send(KEYLESS, good, folder)).hasMessageContaining("it is a folder");
        assertThat(area.mostConnected).isZero();
    }

    @Test
    void aNewerCursorIsRefused() throws Exception {
        send(KEYLESS, HEADER + "1,a\n");
        area.cursors.replaceAll((sender, cursor) -> "3 anything");
        assertThatThrownBy(() -> send(KEYLESS, HEADER + "1,a\n")).hasMessageContaining("written by a newer Freshet");
        assertThat(area.connected).isEmpty();
    }

    @Test
    void aDamagedCursorIsRefusedOrReadsAsAnotherCursor() throws Exception {
        send(KEYLESS, HEADER + "1,a\n");
        send(KEYLESS, HEADER + "2,b");
        String cursor = area.cursors.values().iterator().next();
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            char[] damaged =
                    cursor.substring(0, 1 + random.nextInt(cursor.length())).toCharArray();
            damaged[random.nextInt(damaged.length)] = (char) random.nextInt(128);
            try {
                FileCursor parsed = FileCursor.parse(new String(damaged), folder);
                assertThat(FileCursor.parse(parsed.format(), folder)).isEqualTo(parsed);
            } catch (FreshetException e) {
                assertThat(e.getMessage()).hasLineCount(1);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(1_900);
    }

    private String send(SourceSpec source, String content) throws IOException, InterruptedException {
        return send(source, Files.writeString(folder.resolve("file.csv"), content))
                .get(0);
    }

    /** The summaries, less the files' names. */
    private List<String> send(SourceSpec source, Path... paths) throws InterruptedException {
        ReadSettings settings = ReadSettings.of(source, format, ZoneOffset.UTC).inChunksOf(2, 1 << 20);
        ResendTerms terms = new ResendTerms(
                Optional.of(folder.resolve("lists")).filter(lists -> listsRows), RejectedLines.UNKNOWN, false);
        List<SourceFile> files = Stream.of(paths)
                .map(path -> new SourceFile(path, settings).resentOn(terms))
                .toList();
        SendListener listener = new SendListener() {
            @Override
            public void notice(String message) {
                notices.add(message);
            }

            @Override
            public void progress(Progress now) {
                progress.add(now);
            }
        };
        return new FileSender(area)
                .send(files, listener).stream()
                        .map(outcome -> outcome.summary().substring((outcome.path() + ": ").length()))
                        .toList();
    }
}
