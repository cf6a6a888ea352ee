package dev.freshet.records.block;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlockCodecTest {
    private static final Schema SCHEMA = Schema.parse("id: bigint not null", "name: text", "sum: decimal(38,2)");

    private final ChangesCodec codec = new ChangesCodec();

    @Test
    void aBlockDescribesItself() {
        Block block = BlockCodec.read(new ByteReader(seal(1, sample("a"), sample("b"))), new ChangesCodec());

        assertThat(block.header().sender()).isEqualTo("till");
        assertThat(block.header().bookmark().sequence()).isEqualTo(1);
        assertThat(block.header().bookmark().cursor()).isEqualTo("línea 9");
        assertThat(block.header().endsTransaction()).isTrue();
        assertThat(block.changes())
                .hasToString(List.of(sample("a"), sample("b")).toString());
        assertThat(block.changes().get(1).rows().schema()).isEqualTo(SCHEMA);
    }

    @Test
    void aPartOfASnapshotKeepsItsTerms() {
        Block block = BlockCodec.read(new ByteReader(seal(1, snapshotPart("a"))), codec);

        assertThat(block.changes().get(0)).hasToString(snapshotPart("a").toString());
    }

    @Test
    void unchangedValuesAreMarkedRowByRow() {
        Unchanged read = BlockCodec.read(new ByteReader(seal(1, partlyUnchanged("a"))), codec)
                .changes()
                .get(0)
                .unchanged();

        assertThat(IntStream.range(0, 4).mapToObj(row -> read.columns(row) + " " + read.hasNewKey(row)))
                .containsExactly("{1} false", "{} false", "{2} true", "{} false");
        assertThat(read.leftOutColumns()).isTrue();
    }

    @Test
    void aBlockOfTheFirstVersionLeavesNoColumnUnchanged() {
        byte[] block = seal(1, sample("a"));
        block[0] = 1;
        block[block.length - 1] = 0;

        assertThat(BlockCodec.read(new ByteReader(block), codec)
                        .changes()
                        .get(0)
                        .unchanged())
                .isEqualTo(new Unchanged(false, Optional.empty()));
    }

    private static Changes partlyUnchanged(String source) {
        ChangesBuilder rows = new ChangesBuilder(source, "", SCHEMA);
        for (int row = 0; row < 4; row++) {
            rows.markUnchanged(0);
            rows.abandonRow();
            rows.column(0).appendLong(row);
            for (int column = 1; column < SCHEMA.size(); column++) {
                if (row == 2 * (column - 1)) {
                    rows.markUnchanged(column);
                } else {
                    rows.column(column).appendNull();
                }
            }
            if (row == 2) {
                rows.endRowWithNewKey(ChangesBuilder.UNKNOWN, row);
            } else {
                rows.endRow(row == 1 ? Op.DELETE : Op.UPDATE, ChangesBuilder.UNKNOWN, row);
            }
        }
        return rows.build().superseding(List.of(new Reject.Id(7, "checked", 2, -1)));
    }

    @Test
    void supersededRejectsAreNamedInFull() {
        assertThat(BlockCodec.read(new ByteReader(seal(1, partlyUnchanged("a"))), codec)
                        .changes()
                        .get(0)
                        .superseded())
                .containsExactly(new Reject.Id(7, "checked", 2, -1));
    }

    @Test
    void aLimitOnDeletesIsACountOrAPercentage() {
        for (String wrong : List.of("", "-1", "101%", "1.5", "5 %", "1e9")) {
            assertThatThrownBy(() -> DeleteLimit.parse(wrong)).hasMessageContaining("is not a limit on deletes");
        }
    }

    @Test
    void theSameRowsFromAnotherRunAreAnotherHistory() {
        Bookmark first = bookmark(seal(1, sample("a")));
        Bookmark clone = bookmark(seal(2, sample("a")));
        byte[] second = BlockCodec.seal("till", 1, first, "", true, codec.write(List.of()));

        assertThat(BlockCodec.follows(first, second)).isTrue();
        assertThat(BlockCodec.follows(clone, second)).isFalse();
        assertThat(BlockCodec.follows(Bookmark.START, second)).isFalse();
    }

    @Test
    void whatWouldStopTheEngineIsRefused() {
        RowPack row = new PackBuilder(SCHEMA).add(1, null, null).build();
        RowPack retraction = new PackBuilder(SCHEMA).retract(1, null, null).build();
        RowPack endOfTime = RowPack.of(
                Changes.NOTES,
                List.of(
                        Column.constant(Type.INT, 0, 1),
                        Column.ofLongs(Type.INSTANT, new long[] {Long.MAX_VALUE}, null),
                        Column.nulls(Type.BIGINT, 1)),
                1);

        assertRefused("no valid operation", new Changes("a", "", row, note(3), List.of()));
        assertRefused("no valid operation", new Changes("a", "", row, note(null), List.of()));
        assertRefused("source time", new Changes("a", "", row, endOfTime, List.of()));
        assertRefused("retractions", new Changes("a", "", retraction, note(0), List.of()));
        assertRefused("\"a\" twice", sample("a"), sample("a"));
    }

    @Test
    void aFewBytesCannotStandForBoundlessValues() {
        int rows = Limits.MAX_PACK_ROWS;
        Schema wide = new Schema(
                IntStream.range(0, 32).mapToObj(i -> Field.of("c" + i, "int")).toList());
        Column zeros = Column.constant(Type.INT, 0, rows);
        RowPack pack = RowPack.of(wide, Collections.nCopies(32, zeros), rows);
        RowPack notes = RowPack.of(Changes.NOTES, List.of(zeros, zeros.as(Type.INSTANT), zeros.as(Type.BIGINT)), rows);

        assertRefused(
                "more than the limit",
                new Changes("a", "", pack, notes, List.of()),
                new Changes("b", "", pack, notes, List.of()));
    }

    @Test
    void limitsAreStatedWhereABlockIsMade() {
        assertThatThrownBy(() -> BlockCodec.seal("till", 1, Bookmark.START, "", true, new byte[Block.MAX_BYTES]))
                .hasMessageContaining("over the limit of 16777216");
        assertThatThrownBy(() -> Block.requireCursor("é".repeat(2_049))).hasMessageContaining("at most 4096 bytes");
        assertThatThrownBy(() -> Block.requireCursor("\ud800")).hasMessageContaining("must be text");
    }

    @Test
    void damagedBytesAreRefusedOrFailTheChain() {
        byte[] sound = seal(1, sample("a"), snapshotPart("b"), partlyUnchanged("c"));
        for (int seed = 0; seed < 10_000; seed++) {
            Random random = new Random(seed);
            byte[] damaged = Arrays.copyOf(sound, seed % 8 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
            damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
            try {
                BlockCodec.read(new ByteReader(damaged), codec);
                assertThat(BlockCodec.follows(Bookmark.START, damaged))
                        .as("seed " + seed)
                        .isFalse();
            } catch (RuntimeException e) {
                assertThat(e).as("seed " + seed).isInstanceOf(DamagedBytesException.class);
            }
        }
    }

    @Test
    void lentChangesAreEncodedAsBuiltOnesAreWhateverTheBuffersHeld() {
        ChangesBuilder lender = sampleBuilder("a");
        assertThat(seal(1, lender.lend())).isEqualTo(seal(1, sample("a")));

        ChangesBuilder fresh = new ChangesBuilder("a", "a.csv", SCHEMA);
        for (ChangesBuilder rows : List.of(lender, fresh)) {
            rows.column(0).append(7);
            rows.column(1).append("");
            rows.column(2).append(7);
            rows.endRow(Op.INSERT, 7, 7);
        }
        assertThat(seal(1, lender.lend())).isEqualTo(seal(1, fresh.build()));
    }

    private void assertRefused(String reason, Changes... changes) {
        byte[] block = seal(1, changes);
        assertThatThrownBy(() -> BlockCodec.read(new ByteReader(block), codec))
                .isInstanceOf(DamagedBytesException.class)
                .hasMessageContaining(reason);
    }

    private byte[] seal(long run, Changes... changes) {
        return BlockCodec.seal("till", run, Bookmark.START, "línea 9", true, codec.write(List.of(changes)));
    }

    private static Bookmark bookmark(byte[] block) {
        return BlockCodec.readHeader(new ByteReader(block)).bookmark();
    }

    private static RowPack note(Integer op) {
        return new PackBuilder(Changes.NOTES).add(op, null, null).build();
    }

    private static Changes snapshotPart(String source) {
        ChangesBuilder changes = sampleBuilder(source);
        changes.refuseRow(new UnreadableRow(9, "bad", "7,x"));
        Snapshot terms =
                new Snapshot(Optional.of(Instant.EPOCH.plusSeconds(5)), Optional.of(DeleteLimit.parse("2.5%")));
        return changes.build()
                .as(new Snapshot.Part(
                        terms,
                        false,
                        true,
                        new PackBuilder(SCHEMA).add(7, null, null).build()));
    }

    private static Changes sample(String source) {
        return sampleBuilder(source).build();
    }

    private static ChangesBuilder sampleBuilder(String source) {
        ChangesBuilder changes = new ChangesBuilder(source, "a.csv", SCHEMA);
        Object[][] rows = {{1, "Zoë", 5}, {2, "", new BigDecimal("9".repeat(30))}, {3, null, null}};
        for (int row = 0; row < rows.length; row++) {
            for (int column = 0; column < SCHEMA.size(); column++) {
                changes.column(column).append(rows[row][column]);
            }
            changes.endRow(Op.ofCode(row), row == 0 ? ChangesBuilder.UNKNOWN : 1_000, row + 2L);
        }
        changes.refuseRow(new UnreadableRow(9, "not a number", "x,y"));
        return changes;
    }
}
