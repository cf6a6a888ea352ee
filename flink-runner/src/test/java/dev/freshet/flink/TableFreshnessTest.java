package dev.freshet.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Plan;
import dev.freshet.flink.input.ReadProgress;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.warehouse.Freshness;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TableFreshnessTest {
    private static final long MINUTE_MICROS = 60_000_000;
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("p.yaml"), """
            name: p
            sources:
              sales: {columns: {n: int}, kafka: {brokers: b, topic: sales}}
              clicks: {columns: {n: int}, kafka: {brokers: b, topic: clicks}}
            tables:
              sale: {from: sales}
              click: {from: clicks}
            """, Map.of()));

    @Test
    void aSourcesProgressCountsOnceItsPositionIsLoadedAndOnlyForItsTables() {
        TableFreshness freshness = new TableFreshness(PLAN, true);
        freshness.loaded(4, MINUTE_MICROS);
        ReaderNotices.Progress told = new ReaderNotices.Progress(new ReadProgress(
                5, 9 * MINUTE_MICROS, Map.of("sales", 2 * MINUTE_MICROS, "clicks", 9 * MINUTE_MICROS - 1)));
        freshness.read(((ReaderNotices.Progress) ReaderNotices.decode(told.encode())).read());
        assertThat(freshness.snapshot().tables()).isEmpty();

        freshness.loaded(5, 8 * MINUTE_MICROS);
        assertThat(freshness.snapshot().tables())
                .isEqualTo(Map.of(
                        "sale", new Freshness(2 * MINUTE_MICROS, Optional.of("sales")),
                        "click", new Freshness(9 * MINUTE_MICROS - 1, Optional.empty())));
    }

    @Test
    void filesCountFromWhenTheyWereRead() {
        TableFreshness freshness = new TableFreshness(PLAN, false);
        freshness.loaded(4, MINUTE_MICROS);

        assertThat(freshness.snapshot().tables()).containsEntry("sale", new Freshness(MINUTE_MICROS, Optional.empty()));
    }
}
