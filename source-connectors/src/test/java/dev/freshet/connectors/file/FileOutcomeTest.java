package dev.freshet.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FileOutcomeTest {
    @Test
    void itNeverSaysThatMoreRowsWereRejectedThanSent() {
        assertThat(summary(9, 9)).isEqualTo("sales.csv: 9 rows, 9 rejected");
        assertThat(summary(9, 10)).isEqualTo("sales.csv: 9 rows, 10 rejects (a row can lead to several)");
    }

    private static String summary(long rows, long rejects) {
        return new FileOutcome(Path.of("sales.csv"), "sales", FileOutcome.State.NEW, rows, rejects).summary();
    }
}
