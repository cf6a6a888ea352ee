package dev.freshet.warehouse;

import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** The table of rejected rows, which all pipelines in a database share and any group's commit may write to. */
public final class RejectsTable {
    /** A {@link Reject.Status}. NULL means {@code final}. */
    public static final String STATUS = "status";

    public static final TableSpec TABLE = new TableSpec(
            "freshet_rejects",
            Schema.parse(
                    "id: varchar(32) not null",
                    "pipeline: text not null",
                    "step: text not null",
                    "origin: text not null",
                    "reason: text not null",
                    "row_data: text not null",
                    "position: bigint not null",
                    "number: int not null",
                    "rejected_at: instant not null",
                    "status: varchar(10)"),
            List.of("id"),
            TableSpec.Writes.UPSERTS,
            GroupSpec.DEFAULT_NAME,
            TableSpec.Existing.APPEND,
            TableSpec.OnRefusal.HALT,
            false);

    private static final int LONGEST_ROW_BYTES = Limits.MAX_ROW_BYTES - (256 << 10);
    private static final int LONGEST_NOTE_BYTES = 32 << 10;

    private RejectsTable() {}

    /** The rejects as rows of {@link #TABLE}. A reject has the same id in every replay, so it is stored once. */
    public static Part part(String pipeline, String logId, List<Reject> rejects) {
        PackBuilder rows = new PackBuilder(TABLE.schema(), rejects.size());
        for (Reject reject : rejects) {
            rows.add(
                    id(pipeline, logId, reject.position(), reject.step(), reject.number()),
                    pipeline,
                    reject.step(),
                    storable(reject.origin(), LONGEST_NOTE_BYTES),
                    storable(reject.reason(), LONGEST_NOTE_BYTES),
                    storable(reject.row(), LONGEST_ROW_BYTES),
                    reject.position(),
                    reject.number(),
                    Times.instant(reject.stagedMicros()),
                    reject.status().toString());
        }
        return Part.ofUpserts(TABLE, rows.build());
    }

    /** One row of {@link #TABLE} with its texts cut, for a server that cannot take it whole. */
    public static RowPack shorten(RowPack reject, int longestTextBytes) {
        Object[] values = reject.values(0).stream()
                .map(value -> value instanceof String text ? storable(text, longestTextBytes) : value)
                .toArray();
        return new PackBuilder(TABLE.schema(), 1).add(values).build();
    }

    public static String id(String pipeline, String logId, long position, String step, int number) {
        return Digest.hex(pipeline + '\0' + logId + '\0' + position + '\0' + step + '\0' + number);
    }

    /** A reject must never be refused in its turn, so its text is made valid and, past the limit, cut with a note. */
    private static String storable(String text, int longestBytes) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        String kept = new String(bytes, 0, Math.min(bytes.length, longestBytes), StandardCharsets.UTF_8);
        return bytes.length <= longestBytes ? kept : kept + "... (" + bytes.length + " bytes in all)";
    }
}
