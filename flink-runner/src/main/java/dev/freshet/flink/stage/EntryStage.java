package dev.freshet.flink.stage;

import dev.freshet.engine.flow.admission.SourceGate;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The first stage: holds each position's changes to their sources' columns, and sends them on. */
public final class EntryStage {
    private final StageGraph layout;
    private final ParcelOutbox outbox;
    private final Map<String, SourceGate> gates = new HashMap<>();

    public EntryStage(StageGraph layout) {
        this.layout = layout;
        this.outbox = new ParcelOutbox(layout, layout.reader());
        layout.plan().nodes().stream()
                .filter(PlanNode::isSource)
                .forEach(source -> gates.put(source.name(), new SourceGate(layout.plan(), source)));
    }

    /** {@code last} says that the input ends with this entry. */
    public void admit(LogEntry entry, boolean last, ParcelTransport post) {
        Moment moment = new Moment(entry);
        List<Reject> rejects = new ArrayList<>();
        List<InputPosition.Origin> origins = new ArrayList<>();
        Map<String, List<RowPack>> admitted = new HashMap<>();
        int size = entry.changes().stream()
                .mapToInt(changes -> changes.rows().size())
                .sum();
        long[][] notes = new long[RowTags.FIRST_RECALLED + layout.recalled().size()][size];
        int first = 0;
        for (Changes changes : entry.changes()) {
            admitted.put(changes.source(), gate(changes).admit(moment, changes, first, rejects::add));
            Arrays.fill(notes[RowTags.ORIGIN], first, first + changes.rows().size(), origins.size());
            copy(changes.notes().column(Changes.LINE), notes[RowTags.LINE], first);
            copy(changes.notes().column(Changes.SOURCE_TIME), notes[RowTags.SOURCE_TIME], first);
            origins.add(new InputPosition.Origin(changes.source(), changes.origin()));
            first += changes.rows().size();
        }
        for (int i = 0; i < layout.recalled().size(); i++) {
            Moment.SourceColumn column = layout.recalled().get(i);
            Arrays.setAll(
                    notes[RowTags.FIRST_RECALLED + i],
                    cause -> moment.time(cause, column).orElse(RowTags.UNKNOWN));
        }
        outbox.send(
                new InputPosition(entry.position(), entry.stagedMicros(), entry.endsTransaction(), last, origins),
                source -> new NodeResults(Map.of(0, admitted.getOrDefault(source.name(), List.of()))),
                results -> results.inOrder(notes),
                rejects,
                post);
    }

    private SourceGate gate(Changes changes) {
        SourceGate gate = gates.get(changes.source());
        if (gate == null) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    "the gateway's topic holds rows of " + Messages.quote(changes.source())
                            + ", which is no source here; give the gateway and the job the same pipeline file");
        }
        return gate;
    }

    private static void copy(Column values, long[] note, int first) {
        for (int row = 0; row < values.size(); row++) {
            note[first + row] = values.isNull(row) ? RowTags.UNKNOWN : values.getLong(row);
        }
    }
}
