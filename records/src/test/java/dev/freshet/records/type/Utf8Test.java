package dev.freshet.records.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.bytes.ByteWriter;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;

class Utf8Test {
    @Test
    void validityAndLengthAgreeWithTheJdk() {
        byte[] edges = HexFormat.of().parseHex("00417f808f909fa0bfc0c1c2dfe0e1edeff0f1f4f5ff");
        Random random = new Random(1);
        for (int round = 0; round < 100_000; round++) {
            ByteWriter out = new ByteWriter().write("x".repeat(1 + random.nextInt(12)));
            random.ints(random.nextInt(5), 0, edges.length).forEach(i -> out.writeByte(edges[i]));
            byte[] bytes = out.toByteArray();
            String decoded = out.toString();
            boolean valid = Arrays.equals(decoded.getBytes(UTF_8), bytes);
            assertThat(Utf8.isValid(bytes, 0, bytes.length))
                    .as(HexFormat.of().formatHex(bytes))
                    .isEqualTo(valid);
            if (valid) {
                assertThat(Utf8.length(bytes, 0, bytes.length)).isEqualTo(decoded.codePointCount(0, decoded.length()));
            }
        }
    }

    @Test
    void halfOfASurrogatePairIsNotEncoded() {
        ByteWriter out = new ByteWriter();
        Utf8.write("a😀", out);
        assertThatThrownBy(() -> Utf8.write("b\ud800", out)).isInstanceOf(BadValueException.class);
        assertThat(out).hasToString("a😀");
    }
}
