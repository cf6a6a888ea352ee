package dev.freshet.warehouse.part;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.load.Samples;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartBufferTest {
    @Test
    void partsStayObjectsWhileMemoryLastsAndThenSpill(@TempDir Path scratch) {
        PartCodec codec = new PartCodec(Samples.SALES);
        Part part = Part.ofInserts(Samples.SALES, Samples.sales(0, 100));
        int allowance = (int) part.retainedBytes();
        Semaphore freeBytes = new Semaphore(allowance);
        try (PartBuffer buffer = new PartBuffer(scratch, freeBytes)) {
            PendingPart held = buffer.keep(part, codec);
            PendingPart spilled = buffer.keep(part, codec);

            assertThat(held.decoded()).isSameAs(part);
            assertThat(spilled.decoded()).isNotSameAs(part);
            assertThat(Samples.rows(spilled.decoded().inserts())).isEqualTo(Samples.rows(part.inserts()));
            assertThat(spilled.encoded()).isEqualTo(held.encoded());
        }
        assertThat(freeBytes.availablePermits()).isEqualTo(allowance);
    }
}
