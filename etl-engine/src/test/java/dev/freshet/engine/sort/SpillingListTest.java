package dev.freshet.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillingListTest {
    private static final int RECORDS = 5_000;

    @TempDir
    Path folder;

    @Test
    void damageToItsFileIsAClearError() throws IOException {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            try (Scratch scratch = new Scratch(folder, 1 << 10)) {
                SpillingList list = new SpillingList(scratch);
                for (int record = 0; record < RECORDS; record++) {
                    list.add(new ByteWriter().writeInt(record).write(new byte[random.nextInt(20)]), Integer.BYTES);
                }
                assertThat(count(list)).isEqualTo(RECORDS);

                damage(scratch.openFiles.iterator().next(), random);

                assertThatThrownBy(() -> count(list), "trial %d", trial)
                        .isInstanceOf(FreshetException.class)
                        .hasMessageContaining("no longer holds what was written");
            }
        }
    }

    private static void damage(FileChannel file, Random random) throws IOException {
        long at = random.nextLong(file.size());
        if (random.nextInt(10) == 0) {
            file.truncate(at);
            return;
        }
        ByteBuffer one = ByteBuffer.allocate(1);
        file.read(one, at);
        file.write(ByteBuffer.wrap(new byte[] {(byte) (one.get(0) ^ (1 << random.nextInt(Byte.SIZE)))}), at);
    }

    private static int count(SpillingList list) {
        int count = 0;
        for (RecordCursor records = list.read(); records.next(); ) {
            count++;
        }
        return count;
    }
}
