package dev.freshet.records.bytes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ByteReaderTest {
    @Property(seed = "1")
    void whatIsWrittenIsReadBack(@ForAll long number, @ForAll int small, @ForAll byte[] bytes) {
        ByteWriter out =
                new ByteWriter(0).writeUnsigned(number).writeSigned(number).writeLong(number);
        out.writeOrderedLong(number).writeInt(small).writeSized(bytes).writeString("Zoë");
        ByteReader in = new ByteReader(out.toByteArray());
        assertThat(List.of(in.readUnsigned(), in.readSigned(), in.readLong(), in.readOrderedLong()))
                .containsOnly(number);
        assertThat(in.readInt()).isEqualTo(small);
        assertThat(in.readSized()).isEqualTo(bytes);
        assertThat(in.readString()).isEqualTo("Zoë");
        assertThat(in.remaining()).isZero();
    }

    @Property(seed = "1")
    void orderedLongsSortAsTheirNumbers(@ForAll long one, @ForAll long other) {
        int order = Arrays.compareUnsigned(
                new ByteWriter().writeOrderedLong(one).toByteArray(),
                new ByteWriter().writeOrderedLong(other).toByteArray());
        assertThat(Integer.signum(order)).isEqualTo(Long.compare(one, other));
    }

    @Test
    void noLengthOrCountIsTrusted() {
        for (long length : new long[] {3, Integer.MAX_VALUE + 1L, -1}) {
            byte[] bytes = new ByteWriter().writeUnsigned(length).write("ab").toByteArray();
            assertThatThrownBy(() -> new ByteReader(bytes).readSized()).isInstanceOf(DamagedBytesException.class);
            assertThatThrownBy(() -> new ByteReader(bytes).readCount(2, "rows")).hasMessageContaining("over the limit");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ffffffffffffffffff02", "ffffffffffffffffff8100"})
    void aNumberPastSixtyFourBitsIsRefused(String hex) {
        assertThatThrownBy(() -> new ByteReader(HexFormat.of().parseHex(hex)).readUnsigned())
                .hasMessageContaining("past 64 bits");
    }

    @Test
    void aNewerVersionNamesTheRemedy() {
        assertThat(new ByteReader(new byte[] {1}).readVersion(2, "the log")).isOne();
        assertThatThrownBy(() -> new ByteReader(new byte[] {3}).readVersion(2, "the log"))
                .hasMessageEndingWith("upgrade Freshet");
    }

    @Test
    void fingerprintsAreTheSameInEveryRelease() {
        assertThat(Digest.hex("abc")).isEqualTo("ba7816bf8f01cfea414140de5dae2223");
        assertThat(Digest.fingerprint("abc")).isEqualTo(0xeacf018fbf1678baL);
    }
}
