package dev.freshet.flink.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.file.FileOutcome;
import dev.freshet.engine.plan.Plan;
import dev.freshet.flink.stage.ExitStage;
import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;

class InputSequencerTest {
    private static final StageGraph LAYOUT = new StageGraph(
            Plan.of(Pipeline.parse(
                    Path.of("p.yaml"),
                    "{name: p, sources: {s: {columns: {n: int}}}, tables: {t: {from: s}}}",
                    Map.of())),
            1,
            1);

    private final ExitStage exit = new ExitStage(LAYOUT);
    private final List<String> positions = new ArrayList<>();
    private final ParcelTransport post = (stage, task, parcel) -> exit.take(parcel)
            .ifPresent(outcome -> positions.add(outcome.position().number() + " "
                    + outcome.tables().get("t") + (outcome.position().endsTransaction() ? " ends" : "")));

    @Test
    void aTransactionThatACheckpointCutGoesOnWhereItWas() {
        byte[] saved;
        try (InputSequencer first = new InputSequencer(LAYOUT, new byte[0], new Deaf())) {
            first.follow(List.of(new ThreeFragments()));
            stepUntil(first, 2);
            saved = first.save();
        }
        try (InputSequencer second = new InputSequencer(LAYOUT, saved, new Deaf())) {
            assertThatThrownBy(() -> second.read(List.of())).hasMessageContaining("within a transaction");
            second.follow(List.of(new ThreeFragments()));
            stepUntil(second, 3);
        }

        assertThat(positions).containsExactly("1 [+[1]]", "2 [+[2]]", "3 [+[3]] ends");
    }

    @Test
    void progressCountsOnlyOnceItsChangesHavePositions() {
        try (InputSequencer sequencer = new InputSequencer(LAYOUT, new byte[0], new Deaf())) {
            sequencer.follow(List.of(new ThreeFragments()));
            stepUntil(sequencer, 2);
            assertThat(sequencer.progress().sourceMicros()).isEmpty();

            stepUntil(sequencer, 3);
            Awaitility.await()
                    .untilAsserted(() ->
                            assertThat(sequencer.progress().sourceMicros()).containsKey("s"));
        }
    }

    @Test
    void damagedStateIsRefusedOrRead() {
        byte[] sound;
        try (InputSequencer sequencer = new InputSequencer(LAYOUT, new byte[0], new Deaf())) {
            sequencer.follow(List.of(new ThreeFragments()));
            stepUntil(sequencer, 3);
            sound = sequencer.save();
        }
        Random random = new Random(4);
        int refused = 0;
        for (int round = 0; round < 500; round++) {
            byte[] saved = sound.clone();
            saved[random.nextInt(saved.length)] ^= (byte) (1 + random.nextInt(255));
            try {
                new InputSequencer(LAYOUT, saved, new Deaf()).close();
            } catch (FreshetException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private void stepUntil(InputSequencer sequencer, int count) {
        Awaitility.await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            sequencer.step(post);
            return positions.size() == count;
        });
    }

    /** One transaction, which it sends from its start every time. */
    private record ThreeFragments() implements SourceConnector {
        @Override
        public List<String> sources() {
            return List.of();
        }

        @Override
        public String description() {
            return "three fragments";
        }

        @Override
        public void follow(ConnectorContext staging) throws InterruptedException {
            SourceFeed feed = staging.open("s", "feed");
            feed.sendFragment(number(1));
            feed.sendFragment(number(2));
            feed.send(number(3), "end");
            staging.readThrough("s", System.nanoTime());
            new CountDownLatch(1).await();
        }

        private static List<Changes> number(int number) {
            ChangesBuilder changes = new ChangesBuilder("s", "feed", Schema.parse("n: int"));
            changes.column(0).appendLong(number);
            changes.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
            return List.of(changes.build());
        }
    }

    private record Deaf() implements InputSequencer.Listener {
        @Override
        public void wake() {}

        @Override
        public void notice(String message) {}

        @Override
        public void fileEnded(FileOutcome outcome, long lastPosition) {}
    }
}
