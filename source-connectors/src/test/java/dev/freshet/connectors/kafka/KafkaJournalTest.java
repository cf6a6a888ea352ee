package dev.freshet.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.BlockJournal;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.ProgressBlocks;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.testing.KafkaBroker;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class KafkaJournalTest {
    private static final Schema NUMBERS = Schema.parse("n: int");

    private final LiveSource.Kafka topic = Pipeline.parse(
                    Path.of("p.yaml"), """
                    name: p
                    sources: {numbers: {columns: {n: int}}}
                    tables: {number: {from: numbers}}
                    gateway: {brokers: '%s', topic: '%s'}
                    """.formatted(KafkaBroker.shared().address(), UUID.randomUUID()), Map.of())
            .gateway()
            .orElseThrow();

    @Test
    void aSuccessorGetsWhatWasCommittedAndFencesOffItsPredecessor() throws Exception {
        try (KafkaJournal first = KafkaJournal.open(topic)) {
            Bookmark one = append(first, Bookmark.START, 1);
            first.commit(Map.of("till", one));
            Bookmark lost = append(first, one, 2);

            try (KafkaJournal second = KafkaJournal.open(topic)) {
                assertThat(second.senders()).isEqualTo(Map.of("till", one));
                assertThatThrownBy(() -> first.commit(Map.of("till", lost))).isInstanceOf(FreshetException.class);
                Bookmark three = append(second, one, 3);
                ProgressBlocks.write(Map.of(
                                "numbers", Times.truncatedMicros(Instant.now().minusSeconds(3_600))))
                        .forEach(second::append);
                second.commit(Map.of("till", three));
            }
        }

        RecordingStaging staging = new RecordingStaging();
        try (var run = staging.run(new GatewayConnector(topic))) {
            run.expect(() -> assertThat(staging.history("numbers")).containsExactly("1", "3"));
            long now = System.nanoTime();
            run.expect(() -> assertThat(staging.hasReadThrough("numbers", now - TimeUnit.HOURS.toNanos(2)))
                    .isTrue());
            assertThat(staging.hasReadThrough("numbers", now - TimeUnit.MINUTES.toNanos(59)))
                    .isFalse();
        }
    }

    private static Bookmark append(BlockJournal journal, Bookmark previous, int number) {
        ChangesBuilder changes = new ChangesBuilder("numbers", "till", NUMBERS);
        changes.column(0).appendLong(number);
        changes.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
        byte[] block =
                BlockCodec.seal("till", 0, previous, "", true, new ChangesCodec().write(List.of(changes.build())));
        journal.append(block);
        return BlockCodec.readHeader(new ByteReader(block)).bookmark();
    }
}
