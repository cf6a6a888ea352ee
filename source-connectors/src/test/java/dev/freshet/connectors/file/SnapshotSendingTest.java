package dev.freshet.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.DeleteLimit;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotSendingTest {
    private static final Schema SCHEMA = Schema.parse("id: int not null", "size: int");
    private static final SourceSpec ITEMS = new SourceSpec("items", SCHEMA, List.of("id"));
    private static final Snapshot PLAIN = new Snapshot(Optional.empty(), Optional.empty());
    private static final String THREE_PARTS = "id,size\n1,1\n2,2\n3,3\n4,4\n5,5\n";

    private final FakeStagingArea area = new FakeStagingArea();

    @TempDir
    Path folder;

    @Test
    void theSameSnapshotTwiceAddsNothingButAfterAnotherItIsApplied() throws Exception {
        assertThat(send("monday.csv", THREE_PARTS, PLAIN)).isEqualTo("5 rows");
        assertThat(send("monday.csv", THREE_PARTS, PLAIN)).isEqualTo("already loaded");
        assertThat(send("tuesday.csv", "id,size\n1,1", PLAIN)).isEqualTo("1 row");
        assertThat(send("tuesday.csv", "id,size\n1,1", PLAIN)).isEqualTo("already loaded");
        assertThat(send("monday.csv", THREE_PARTS, PLAIN)).isEqualTo("5 rows");
        assertThat(parts()).isEqualTo("[...][.][...]");
    }

    @Test
    void aGrownFileIsReadWholeAndSoIsOneSentOnOtherTerms() throws Exception {
        send("items.csv", "id,size\n1,1\n", PLAIN);
        assertThat(send("items.csv", THREE_PARTS, PLAIN)).isEqualTo("5 rows");
        Snapshot limited = new Snapshot(Optional.empty(), Optional.of(DeleteLimit.parse("5%")));
        assertThat(send("items.csv", THREE_PARTS, limited)).isEqualTo("5 rows");
        assertThat(parts()).isEqualTo("[.][...][...]");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void afterACrashTheSameSnapshotGoesOn(int stagedBlocks) throws Exception {
        area.blocksBeforeCrash = stagedBlocks;
        assertThatThrownBy(() -> send("items.csv", THREE_PARTS, PLAIN)).isInstanceOf(FakeStagingArea.Crash.class);
        assertThat(send("items.csv", THREE_PARTS, PLAIN)).startsWith("resumed");
        assertThat(parts()).isEqualTo("[...]");
        assertThat(area.rows).hasSize(5);
    }

    @Test
    void aHeaderAloneIsAnEmptySnapshotButAnEmptyFileIsRefused() throws Exception {
        assertThat(send("items.csv", "id,size\n", PLAIN)).isEqualTo("0 rows");
        assertThat(send("items.csv", "id,size\n", PLAIN)).isEqualTo("already loaded");
        assertThatThrownBy(() -> send("items.csv", "", PLAIN)).hasMessageContaining("empty");
        assertThat(parts()).isEqualTo("[.]");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.csv   | id,size/7,x/             | [7]
            a.csv   | size,id/x,7/             | [7]
            a.csv   | id,size/1,1/7,1,5/       | [7]
            a.csv   | size,id/1,1/1,5,7/       | []
            a.csv   | id,size/1,1/7            | []
            a.csv   | id,size/x,1/             | []
            a.jsonl | {"size": "x", "id": 7}/  | [7]
            a.jsonl | {"id":1}/{"id": 7, "si/  | []
            """)
    void anUnreadableRowsKeyIsSentWhereItCanBeTrusted(String name, String lines, String keys) throws Exception {
        send(name, lines.replace('/', '\n'), PLAIN);
        assertThat(area.rejects).hasSize(1);
        assertThat(area.snapshotParts.stream()
                        .map(Snapshot.Part::unreadableKeys)
                        .flatMap(pack -> IntStream.range(0, pack.size())
                                .mapToObj(row -> pack.column("id").getLong(row)))
                        .toList())
                .hasToString(keys);
    }

    @Test
    void aSourceWithNoKeyTakesNoSnapshot() {
        SourceFile file = file(folder.resolve("sales.csv"), new SourceSpec("sales", SCHEMA, List.of()));
        assertThatThrownBy(() -> file.asSnapshot(PLAIN))
                .isInstanceOfSatisfying(
                        FreshetException.class, e -> assertThat(e.fault()).isEqualTo(FreshetException.Fault.USAGE))
                .hasMessageContaining("\"sales\" has no key");
    }

    /** A dot for each part, and brackets where a snapshot begins and ends. */
    private String parts() {
        return area.snapshotParts.stream()
                .map(part -> (part.begins() ? "[." : ".") + (part.ends() ? "]" : ""))
                .collect(Collectors.joining());
    }

    private String send(String name, String content, Snapshot terms) throws Exception {
        Path path = Files.writeString(folder.resolve(name), content);
        List<FileOutcome> outcomes =
                new FileSender(area).send(List.of(file(path, ITEMS).asSnapshot(terms)), new SendListener() {});
        return outcomes.get(0).summary().substring((path + ": ").length());
    }

    private static SourceFile file(Path path, SourceSpec source) {
        return new SourceFile(
                path,
                ReadSettings.of(source, FileFormat.DETECTED, ZoneOffset.UTC).inChunksOf(2, 1 << 20));
    }
}
