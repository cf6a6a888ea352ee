package dev.freshet.records.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimesTest {
    @Test
    void timesBefore1970AndAtTheEdgesComeBackTheSame() {
        for (String text :
                List.of("0001-01-01T00:00:00Z", "1969-12-31T23:59:59.999999Z", "9999-12-31T23:59:59.999999Z")) {
            assertThat(Times.instant(Times.micros(Instant.parse(text)))).hasToString(text);
        }
    }

    @Test
    void aTimeThatWouldBeCutIsRefused() {
        assertThatThrownBy(() -> Times.micros(Instant.ofEpochSecond(0, 1))).hasMessageContaining("finer than");
        assertThatThrownBy(() -> Times.micros(Instant.MIN)).hasMessageContaining("outside the years");
        assertThatThrownBy(() -> Times.micros(Instant.parse("+10000-01-01T00:00:00Z")))
                .isInstanceOf(BadValueException.class);
    }
}
