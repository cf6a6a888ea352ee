package dev.freshet.records.pack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RowCodecTest {
    /** Checkpoints hold these bytes, and warehouse tables their hashes, so they can never change. */
    @Example
    void theStoredFormStaysAsItIs() {
        Schema schema = Schema.parse("a: int", "b: int", "c: bigint", "d: bigint", "e: text", "f: decimal(20,0)");
        RowPack row = new PackBuilder(schema)
                .add(null, 0, 258, -259, "hi", new BigDecimal("18446744073709551616"))
                .build();
        assertThat(HexFormat.of()
                        .formatHex(RowCodec.write(row, 0, new ByteWriter()).toByteArray()))
                .isEqualTo("00" + "0a" + "0c0102" + "07fefd" + "156869" + "1c010000000000000000");
    }

    @Property(seed = "1")
    void longsSortAsTheirBytes(@ForAll long left, @ForAll long right) {
        assertThat(Integer.signum(Arrays.compareUnsigned(bytes(left), bytes(right))))
                .isEqualTo(Long.compare(left, right));
    }

    private static byte[] bytes(long value) {
        return RowCodec.write(Column.constant(Type.BIGINT, value, 1), 0, new ByteWriter())
                .toByteArray();
    }
}
