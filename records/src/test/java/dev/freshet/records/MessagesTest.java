package dev.freshet.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private static final List<String> NAMES = List.of("amount", "customer_id", "sold_at");

    @Test
    void quotedTextIsShortAndStaysOnItsLine() {
        assertThat(Messages.quote("a\nb\u001b[0m\u0085")).isEqualTo("\"a\\nb\\u001b[0m\\u0085\"");
        assertThat(Messages.quote("😀".repeat(81))).isEqualTo('"' + "😀".repeat(80) + "...\"");
    }

    @Test
    void charactersThatBreakOrReorderALineAreSpelledOut() {
        assertThat(Messages.printable("a" + (char) 0x2028 + "b" + (char) 0x202E + "é"))
                .isEqualTo("a\\u2028b\\u202eé");
    }

    @Test
    void aNearNameIsSuggestedAndOtherwiseTheChoices() {
        assertThat(Messages.suggestion("AMUONT", NAMES)).isEqualTo("; did you mean \"amount\"?");
        assertThat(Messages.suggestion("price", NAMES)).isEqualTo("; choose from amount, customer_id, sold_at");
        assertThat(Messages.suggestion("price", List.of())).isEmpty();
    }

    @Test
    void hugeNamesAreNotCompared() {
        assertThat(Messages.nearest("a".repeat(100_000), List.of("a".repeat(99_999))))
                .isEmpty();
    }

    @Test
    void aFileFailureIsToldWithoutItsPath() {
        assertThat(Messages.reason(new NoSuchFileException("/a/b"))).isEqualTo("no such file");
        assertThat(Messages.reason(new IOException("disk\nfull"))).isEqualTo("disk\\nfull");
        assertThat(Messages.reason(new EOFException())).isEqualTo("EOFException");
    }
}
