package dev.freshet.services.soap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.services.Collected;
import dev.freshet.services.Samples;
import dev.freshet.warehouse.part.SpillBuffer;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultCodecTest {
    private byte[] whole;

    @BeforeEach
    void encode(@TempDir Path scratch) throws IOException {
        try (SpillBuffer spool = new SpillBuffer(scratch, new Semaphore(100))) {
            ResultCodec.write(
                    sink -> {
                        sink.columns(Samples.SALES.schema());
                        sink.rows(Samples.sales(0, 20));
                        sink.rows(Samples.sales(20, 3));
                    },
                    spool,
                    ResultCodec.MAX_RESULT_BYTES);
            whole = spool.stream().readAllBytes();
        }
    }

    @Test
    void aResultIsReadWholeOrSaysThatItIsCutShort() throws IOException {
        assertThat(read(whole).rows).isEqualTo(Samples.rows(Samples.sales(0, 23)));
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> read(cut), "cut at %d", length).isInstanceOf(EOFException.class);
        }
    }

    @Test
    void damageNeverGivesAnythingButAResultOrAClearError() {
        int refused = 0;
        for (int seed = 0; seed < 3_000; seed++) {
            Random random = new Random(seed);
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            Throwable failure = catchThrowable(() -> read(damaged));
            if (failure != null) {
                assertThat(failure)
                        .as("seed %d", seed)
                        .isInstanceOfAny(DamagedBytesException.class, EOFException.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private static Collected read(byte[] bytes) throws IOException {
        Collected result = new Collected();
        ResultCodec.read(new ByteArrayInputStream(bytes), result);
        return result;
    }
}
