package dev.freshet.adsa;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanRecordTest {
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("shop.yaml"), """
            name: shop
            sources: {sales: {columns: {id: int}}}
            tables: {facts: {from: sales}}
            """, Map.of()));

    @Test
    void aDamagedRecordIsNeverTakenForAnotherPlan(@TempDir Path folder) throws IOException {
        PlanRecord record = new PlanRecord(folder);
        record.write(PLAN);
        record.requireSame(PLAN);
        byte[] sound = Files.readAllBytes(folder.resolve("plan"));

        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            byte[] damaged = sound.clone();
            int at = random.nextInt(damaged.length);
            damaged[at] ^= (byte) (1 + random.nextInt(255));
            Files.write(folder.resolve("plan"), random.nextBoolean() ? damaged : Arrays.copyOf(sound, at));
            assertThatThrownBy(() -> record.requireSame(PLAN), "seed %d", seed)
                    .isInstanceOf(FreshetException.class)
                    .hasMessageEndingWith("is damaged; restore it from a copy of the data folder");
        }
    }
}
