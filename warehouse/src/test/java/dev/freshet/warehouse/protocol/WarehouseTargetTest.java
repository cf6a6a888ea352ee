package dev.freshet.warehouse.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.load.MemoryWarehouse;
import dev.freshet.warehouse.load.Samples;
import dev.freshet.warehouse.part.PartCodec;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WarehouseTargetTest {
    private static final String GROUP = Samples.GROUP.name();
    private static final PartCodec CODEC = new PartCodec(Samples.SALES);

    private final MemoryWarehouse warehouse = new MemoryWarehouse(Samples.TABLES);
    private WarehouseTarget target;

    @BeforeEach
    void open(@TempDir Path scratch) {
        target = new WarehouseTarget(warehouse, Samples.warehouse(scratch, Samples.TABLES), scratch);
    }

    @AfterEach
    void close() {
        target.close();
    }

    @Test
    void aPartThatIsStagedTwiceIsWrittenOnceAndThenDropped() {
        long fence = claim(Samples.TABLES).fence();
        stage(fence, 0, 0);
        stage(fence, 0, 0);
        assertThat(commit(fence, 2)).isEmpty();
        stage(fence, 0, 1);

        assertThat(commit(fence, 2)).isPresent();
        assertThat(warehouse.rows(Samples.SALES)).hasSize(2);
        assertThat(commit(fence, 2)).isEmpty();
    }

    @Test
    void aNewClaimDropsThePartsOfOlderFences() {
        long old = claim(Samples.TABLES).fence();
        stage(old, 0, 0);

        assertThat(commit(claim(Samples.TABLES).fence(), 1)).isEmpty();
        assertThatThrownBy(() -> stage(old, 0, 0)).hasMessageContaining("has taken over");
    }

    @Test
    void partsThatNobodyCommitsDoNotPileUp() {
        long fence = claim(Samples.TABLES).fence();
        LongStream.range(0, 5).forEach(from -> stage(fence, from, 0));

        assertThat(commit(fence, 1)).isEmpty();
    }

    @Test
    void aClaimForOtherTablesIsRefusedAndFencesNobodyOff() {
        long fence = claim(Samples.TABLES).fence();
        TableSpec otherSales = Samples.table("sales", TableSpec.Writes.APPENDS, List.of(), "id: int", "note: text");

        assertThatThrownBy(() -> claim(List.of(otherSales, Samples.STOCK)))
                .hasMessageContaining("table \"sales\" has other columns");
        assertThatThrownBy(() -> claim(List.of(Samples.SALES)))
                .hasMessageContaining("only the services have table \"stock\"");
        assertThatThrownBy(() -> claim(List.of(Samples.openTable("more", "n: int"))))
                .hasMessageContaining("no table \"more\"");
        assertThatThrownBy(() -> target.claim(ClaimRequest.of("bank", GROUP, "log", 0, Samples.TABLES)))
                .hasMessageContaining("not \"bank\"");
        assertThat(commit(fence, 0)).isPresent();
    }

    @Test
    void aPartOfAnotherTableOrANewerFormatIsRefused() {
        byte[] part = part(0);
        assertThatThrownBy(() -> target.stage(new PartId("stock", GROUP, 1, 0, 0), part))
                .hasMessageContaining("has other columns");

        part[0] = 3;
        assertThatThrownBy(() -> CODEC.decode(part)).hasMessageContaining("upgrade Freshet");
    }

    @Test
    void everyDamagedPartIsRefused() {
        byte[] whole = CODEC.encode(Part.ofInserts(Samples.SALES, Samples.sales(0, 20)));
        for (int seed = 0; seed < 2_000; seed++) {
            Random random = new Random(seed);
            byte[] damaged = Arrays.copyOf(whole, seed % 2 == 0 ? whole.length : random.nextInt(whole.length));
            if (damaged.length == whole.length) {
                damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
            }
            assertThatThrownBy(() -> CODEC.decode(damaged), "seed %d", seed).isInstanceOf(DamagedBytesException.class);
        }
    }

    private Claim claim(List<TableSpec> tables) {
        return target.claim(ClaimRequest.of(Samples.PIPELINE, GROUP, Samples.LOG_ID, 0, tables));
    }

    private void stage(long fence, long from, int number) {
        target.stage(new PartId("sales", GROUP, fence, from, number), part(number));
    }

    private Optional<CommitResult> commit(long fence, int parts) {
        return target.commit(new Commit(GROUP, Samples.LOG_ID, 0, 1, fence, 0), Map.of("sales", parts));
    }

    private static byte[] part(int id) {
        return CODEC.encode(Part.ofInserts(Samples.SALES, Samples.sales(id, 1)));
    }
}
