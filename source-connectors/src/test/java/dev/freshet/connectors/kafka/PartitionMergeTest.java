package dev.freshet.connectors.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;

class PartitionMergeTest {
    private static final int PARTITIONS = 4;
    private static final int MESSAGES = 200;

    @Test
    void messagesPassInTheOrderOfWritingHoweverWritesAndFetchesInterleave() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<List<ConsumerRecord<byte[], byte[]>>> logs = Stream.<List<ConsumerRecord<byte[], byte[]>>>generate(
                            ArrayList::new)
                    .limit(PARTITIONS)
                    .toList();
            PartitionMerge merge = new PartitionMerge(Collections.nCopies(PARTITIONS, 0L), true);
            merge.setEnds(Collections.nCopies(PARTITIONS, 0L));
            List<Long> passed = new ArrayList<>();
            for (int step = 0, written = 0; step < 20 * MESSAGES && passed.size() < MESSAGES; step++) {
                int partition = random.nextInt(PARTITIONS);
                List<ConsumerRecord<byte[], byte[]>> log = logs.get(partition);
                if (written < MESSAGES && random.nextBoolean()) {
                    log.add(message(partition, log.size(), written++));
                    continue;
                }
                int from = (int) merge.position(partition);
                int to = Math.min(log.size(), from + random.nextInt(4));
                merge.add(partition, log.subList(from, to), to);
                if (merge.needsEnds()) {
                    merge.setEnds(logs.stream().map(each -> (long) each.size()).toList());
                }
                for (var next = merge.next(); next != null; next = merge.next()) {
                    passed.add(next.timestamp());
                }
            }
            assertThat(passed)
                    .as("seed %d", seed)
                    .isEqualTo(LongStream.range(0, MESSAGES).boxed().toList());
        }
    }

    static ConsumerRecord<byte[], byte[]> message(int partition, long offset, long timestamp) {
        return new ConsumerRecord<>(
                "orders",
                partition,
                offset,
                timestamp,
                TimestampType.CREATE_TIME,
                0,
                0,
                null,
                null,
                new RecordHeaders(),
                Optional.empty());
    }
}
