package dev.freshet.records.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PackCodecTest {
    @Property(seed = "1", tries = 200)
    void aPackOrAViewOfItComesBackTheSame(@ForAll long seed) {
        RowPack pack = SamplePacks.random(seed);
        int[] rows = pack.isEmpty()
                ? new int[0]
                : new Random(seed).ints(70, 0, pack.size()).toArray();
        for (RowPack written : List.of(
                pack,
                pack.select(rows),
                pack.slice(0, pack.size() / 2),
                pack.slice(pack.size() / 3, pack.size()),
                pack.slice(pack.size(), pack.size()),
                RowPack.empty(pack.schema()))) {
            ByteReader in = new ByteReader(encode(written));
            assertThat(SamplePacks.spell(PackCodec.read(SamplePacks.SCHEMA, in)))
                    .isEqualTo(SamplePacks.spell(written));
            assertThat(in.remaining()).isZero();
        }
    }

    @Test
    void constantColumnsAreWrittenOut() {
        Schema schema = Schema.parse("a: text", "b: text", "c: decimal(38,0)");
        BigDecimal wide = BigDecimal.TEN.pow(30);
        RowPack pack = RowPack.of(
                schema,
                List.of(
                        Column.nulls(Type.TEXT, 70),
                        Column.constant(Type.TEXT, "x", 70),
                        Column.constant(Type.decimal(38, 0), wide, 70)),
                70);
        assertThat(PackCodec.read(schema, new ByteReader(encode(pack))).values(69))
                .containsExactly(null, "x", wide);
    }

    @Property(seed = "1", tries = 3_000)
    void damagedBytesAreRefusedOrGiveAPackThatIsSafeToUse(@ForAll long seed) {
        Random random = new Random(seed);
        byte[] bytes = encode(SamplePacks.random(seed));
        for (int left = 1 + random.nextInt(3); left > 0; left--) {
            bytes[random.nextInt(bytes.length)] = (byte) (random.nextInt() >> random.nextInt(32));
        }
        RowPack pack;
        try {
            pack = PackCodec.read(SamplePacks.SCHEMA, new ByteReader(bytes));
        } catch (DamagedBytesException e) {
            assertThat(e.getMessage()).hasLineCount(1);
            return;
        }
        assertThat(keys(PackCodec.read(SamplePacks.SCHEMA, new ByteReader(encode(pack)))))
                .isEqualTo(keys(pack));
    }

    @Test
    void aFewBytesCannotAskForAHugePack() {
        byte[] bytes =
                new ByteWriter().writeUnsigned(Integer.MAX_VALUE).writeLong(0).toByteArray();
        assertThatThrownBy(() -> PackCodec.read(SamplePacks.SCHEMA, new ByteReader(bytes)))
                .hasMessageContaining("over the limit");
    }

    @Property(seed = "1", tries = 100)
    void rowsComeBackFromTheirKeys(@ForAll long seed) {
        RowPack pack = SamplePacks.random(seed);
        ByteReader in = new ByteReader(keys(pack));
        PackBuilder copy = new PackBuilder(pack.schema());
        for (int row = 0; row < pack.size(); row++) {
            RowCodec.read(in, copy, 0, pack.schema().size());
            copy.endRow(pack.isRetraction(row), row);
        }
        assertThat(SamplePacks.spell(copy.build())).isEqualTo(SamplePacks.spell(pack));
    }

    @Property(seed = "1")
    void damagedRowsAreRefusedOrTakeNoMoreThanTheirBytes(@ForAll long seed) {
        Random random = new Random(seed);
        RowPack pack = SamplePacks.random(seed);
        byte[] bytes = keys(pack);
        for (int left = bytes.length == 0 ? 0 : 3; left > 0; left--) {
            bytes[random.nextInt(bytes.length)] = (byte) (random.nextInt() >> random.nextInt(32));
        }
        ByteReader in = new ByteReader(bytes);
        PackBuilder copy = new PackBuilder(pack.schema());
        try {
            while (copy.size() < pack.size()) {
                RowCodec.read(in, copy, 0, pack.schema().size());
                copy.endRow();
            }
            assertThat(copy.build().columns()).allMatch(column -> column.bytes().length <= bytes.length);
        } catch (DamagedBytesException e) {
            assertThat(e.getMessage()).hasLineCount(1);
        }
    }

    private static byte[] keys(RowPack pack) {
        ByteWriter out = new ByteWriter();
        for (int row = 0; row < pack.size(); row++) {
            RowCodec.write(pack, row, out);
        }
        return out.toByteArray();
    }

    private static byte[] encode(RowPack pack) {
        ByteWriter out = new ByteWriter();
        PackCodec.write(pack, out);
        return out.toByteArray();
    }
}
