package dev.freshet.cli.query;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Counts rejects by step, status and kind of reason. Reasons that differ only in their values are of one kind. */
final class RejectSummary implements ResultSink {
    private record Kind(String step, String status, String reason) {}

    private static final class Tally {
        final String example;
        final long firstMicros;
        long lastMicros;
        long rows;

        Tally(String example, long firstMicros) {
            this.example = example;
            this.firstMicros = firstMicros;
        }
    }

    private static final Schema SCHEMA = Schema.parse(
            "step: text", "status: text", "rows: bigint", "first_at: instant", "last_at: instant", "reason: text");
    private static final Pattern VALUES = Pattern.compile("\"[^\"]*\"|'[^']*'|-?\\b[0-9][0-9.,]*");
    private static final int MOST_KINDS = 1_000;
    private static final String OTHERS = "(other reasons)";

    private final Map<Kind, Tally> tallies = new LinkedHashMap<>();

    @Override
    public void columns(Schema schema) {}

    @Override
    public void rows(RowPack rows) {
        for (int row = 0; row < rows.size(); row++) {
            String reason = rows.column("reason").getString(row);
            long micros = rows.column("rejected_at").getLong(row);
            Kind kind = new Kind(
                    rows.column("step").getString(row),
                    rows.column(RejectsTable.STATUS).getString(row),
                    VALUES.matcher(reason).replaceAll("?"));
            boolean fits = tallies.size() < MOST_KINDS || tallies.containsKey(kind);
            Tally tally = tallies.computeIfAbsent(
                    fits ? kind : new Kind(kind.step(), kind.status(), OTHERS),
                    unseen -> new Tally(fits ? reason : OTHERS, micros));
            tally.lastMicros = micros;
            tally.rows++;
        }
    }

    void giveTo(ResultSink sink) {
        PackBuilder rows = new PackBuilder(SCHEMA);
        tallies.forEach((kind, tally) -> rows.add(
                kind.step(),
                kind.status(),
                tally.rows,
                Times.instant(tally.firstMicros),
                Times.instant(tally.lastMicros),
                tally.example));
        sink.columns(SCHEMA);
        sink.rows(rows.build());
    }
}
