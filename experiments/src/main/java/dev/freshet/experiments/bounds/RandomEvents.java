package dev.freshet.experiments.bounds;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.CRC32;

/** Makes rows of random letters, from any thread, and keeps the checksum that the warehouse must come to. */
final class RandomEvents {
    /** For trials of bytes. Three such rows fill a page of InnoDB. */
    static final int WIDE_BYTES = 5_000;

    private static final Schema SCHEMA = Schema.parse("sender: int", "id: bigint", "payload: text");
    private static final int DISTINCT_PAYLOADS = 1 << 20;

    private final int payloadBytes;
    private final byte[] letters;
    private final LongAdder rows = new LongAdder();
    private final LongAdder checksum = new LongAdder();

    RandomEvents(int payloadBytes) {
        this.payloadBytes = payloadBytes;
        this.letters = new byte[DISTINCT_PAYLOADS + payloadBytes];
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (byte) random.nextInt('a', 'z' + 1);
        }
    }

    /** Sends one transaction, with ids from {@code first} on. */
    void commit(FlowRegulator regulator, int sender, long first, long count) {
        Source events = regulator.source("events", SCHEMA);
        CRC32 crc = new CRC32();
        try (Transaction transaction = regulator.begin()) {
            for (long id = first; id < first + count; id++) {
                int from = (int) ((id * 7_919 + sender) % DISTINCT_PAYLOADS);
                transaction
                        .row(events)
                        .putLong(sender)
                        .putLong(id)
                        .putBytes(letters, from, from + payloadBytes)
                        .insert();
                crc.reset();
                crc.update(letters, from, payloadBytes);
                checksum.add(crc.getValue() ^ id);
            }
            transaction.commit();
        }
        rows.add(count);
    }

    /** The table's key would hide a doubled row, but the total would count it. */
    void verify(SmallService service) {
        service.requireRows(
                "select count(*), (select sum(events) from event_total), sum(crc32(payload) ^ id) from event",
                List.of(rows + "|" + rows + "|" + checksum));
    }
}
