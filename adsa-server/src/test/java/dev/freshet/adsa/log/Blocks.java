package dev.freshet.adsa.log;

import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.util.List;

/** Blocks of one numbered row each. */
final class Blocks {
    static final SourceSpec SOURCE = new SourceSpec("rows", Schema.parse("id: bigint", "padding: bytes"), List.of());

    private Blocks() {}

    static byte[] changes(String sender, long id, int paddingBytes) {
        ChangesBuilder changes = new ChangesBuilder(SOURCE.name(), sender, SOURCE.schema());
        changes.column(0).appendLong(id);
        changes.column(1).append(new byte[paddingBytes]);
        changes.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
        return new ChangesCodec().write(List.of(changes.build()));
    }

    static String sender(LogEntry entry) {
        return entry.changes().get(0).origin();
    }

    static long id(LogEntry entry) {
        return entry.changes().get(0).rows().column(0).getLong(0);
    }
}
