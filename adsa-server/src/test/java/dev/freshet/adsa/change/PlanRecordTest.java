package dev.freshet.adsa.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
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
    void thePlanComesBackAsItWasWithNoSecretOnRecord(@TempDir Path folder) throws IOException {
        Plan plan = Plan.of(Pipeline.parse(Path.of("shop.yaml"), """
                name: shop
                timezone: ${ZONE}
                warehouse: {url: 'jdbc:mysql://db/dw', password: hunter2}
                sources: {sales: {key: [id], columns: {id: int, 'Größe "😀"': 'decimal(4,1) not null', 'null': text}}}
                steps:
                  odd: {from: sales, derive: {note: "'$${kept} \\\\ \\t: #, {}'"}}
                  total: {from: odd, aggregate: {by: [], values: {n: count(*)}}}
                tables: {facts: {from: total, group: slow}}
                alerts: {big: {from: odd, webhook: 'http://hooks/hunter2'}}
                """, Map.of("ZONE", "Asia/Tokyo")));
        PlanRecord record = new PlanRecord(folder);
        record.bind(plan, 0);

        assertThat(record.plan(PLAN).fingerprints()).isEqualTo(plan.fingerprints());
        assertThat(record.plan(PLAN).alerts()).isEmpty();
        assertThat(Files.readString(folder.resolve("plan"), StandardCharsets.ISO_8859_1))
                .doesNotContain("hunter2");
        assertThatThrownBy(() -> record.bind(PLAN, 1)).hasMessageContaining("freshet apply shop.yaml");
    }

    @Test
    void aDamagedRecordIsNeverTakenForAnotherPlan(@TempDir Path folder) throws IOException {
        PlanRecord record = new PlanRecord(folder);
        record.bind(PLAN, 0);
        record.bind(PLAN, 1);
        byte[] sound = Files.readAllBytes(folder.resolve("plan"));

        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            byte[] damaged = sound.clone();
            int at = random.nextInt(damaged.length);
            damaged[at] ^= (byte) (1 + random.nextInt(255));
            Files.write(folder.resolve("plan"), random.nextBoolean() ? damaged : Arrays.copyOf(sound, at));
            assertThatThrownBy(() -> record.bind(PLAN, 1), "seed %d", seed)
                    .isInstanceOf(FreshetException.class)
                    .hasMessageEndingWith("is damaged; restore it from a copy of the data folder");
        }
    }
}
