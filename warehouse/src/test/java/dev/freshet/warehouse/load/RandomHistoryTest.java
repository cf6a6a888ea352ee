package dev.freshet.warehouse.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.Commit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random changes, settings, faults and orders of steps. After every commit the warehouse must equal the source. */
class RandomHistoryTest {
    private record Source(Set<List<Object>> stock, int sales) {}

    private final Map<String, Long> stock = new HashMap<>();
    private final Map<Long, Source> sourceAt = new HashMap<>(Map.of(0L, new Source(Set.of(), 0)));
    private int sales;
    private long position;

    static LongStream seeds() {
        return LongStream.range(0, 100);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void theWarehouseIsAlwaysTheSourceAtTheEndOfSomeTransaction(long seed, @TempDir Path scratch) {
        Random random = new Random(seed * 7919);
        GroupSpec group = new GroupSpec(
                Samples.GROUP.name(), 1, Duration.ofMillis(random.nextInt(3) * 50L), 1 << random.nextInt(10));
        Rig rig = new Rig(
                Samples.load(scratch, group, Samples.TABLES).withMemory(1L << (9 + random.nextInt(10))), scratch);
        for (int step = 0; step < 600; step++) {
            switch (random.nextInt(8)) {
                case 0, 1 -> feed(rig.load, random);
                case 2, 3, 4 -> rig.load.prepare();
                case 5, 6 -> rig.load.commit();
                default -> disturb(rig, random);
            }
            assertThat(held(rig)).as("seed %d, step %d", seed, step).isEqualTo(sourceAt.get(committed(rig)));
        }
        rig.unreachable = false;
        complete(rig.load, true);

        rig.drain();

        assertThat(rig.heard.failures).as("seed %d", seed).isEmpty();
        assertThat(held(rig)).as("seed %d", seed).isEqualTo(sourceAt.get(position));
        assertThat(rig.heard.positions())
                .as("seed %d", seed)
                .doesNotHaveDuplicates()
                .isSorted()
                .endsWith(position);
    }

    private void feed(LoadIntake load, Random random) {
        if (!load.hasRoom()) {
            return;
        }
        PackBuilder changes = Samples.pack(Samples.STOCK);
        for (int left = random.nextInt(5); left > 0; left--) {
            String item = "item " + random.nextInt(8);
            Long old = stock.remove(item);
            if (old != null) {
                changes.retract(item, old);
            }
            if (random.nextBoolean()) {
                stock.put(item, random.nextLong(3));
                changes.add(item, stock.get(item));
            }
        }
        load.add("stock", changes.build());
        int sold = random.nextInt(3);
        load.add("sales", Samples.sales(sales, sold));
        sales += sold;
        if (random.nextInt(4) > 0) {
            complete(load, random.nextBoolean());
        }
    }

    private void complete(LoadIntake load, boolean endsTransaction) {
        load.complete(++position, position, endsTransaction);
        if (endsTransaction) {
            Set<List<Object>> rows = new HashSet<>();
            stock.forEach((item, count) -> rows.add(List.of(item, count)));
            sourceAt.put(position, new Source(rows, sales));
        }
    }

    private static void disturb(Rig rig, Random random) {
        rig.nanos += random.nextInt(60_000_000);
        rig.unreachable = random.nextInt(8) == 0;
        rig.warehouse.loseReply = random.nextInt(8) == 0;
        if (random.nextInt(8) == 0) {
            rig.restartServices();
        }
    }

    private static long committed(Rig rig) {
        return rig.warehouse.commits.stream().mapToLong(Commit::to).max().orElse(0);
    }

    private static Source held(Rig rig) {
        return new Source(
                Set.copyOf(rig.warehouse.rows(Samples.STOCK)),
                rig.warehouse.rows(Samples.SALES).size());
    }
}
