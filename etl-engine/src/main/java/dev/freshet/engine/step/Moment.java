package dev.freshet.engine.step;

import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Instruction;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Origin;
import dev.freshet.records.block.Origins;
import dev.freshet.records.block.Reject;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** What stays known of a log entry while its rows flow: its place, its time, and where each change came from. */
public final class Moment {
    /** A column as its source declares it. */
    public record SourceColumn(String source, String name) {}

    /**
     * What a keyed source's operator needs to know of a part of a snapshot, beside the rows that were admitted.
     *
     * @param rejectedKeys the key columns of rows that were not, which are not absent either
     * @param rowsOfUnknownKey how many more were rejected, with no key that could be read
     */
    public record SnapshotPart(
            Snapshot snapshot,
            String origin,
            boolean begins,
            boolean ends,
            List<RowPack> rejectedKeys,
            int rowsOfUnknownKey) {}

    private record Provenance(String source, String origin, int firstCause, RowPack notes) {
        long line(int cause) {
            Column lines = notes.column(Changes.LINE);
            return lines.isNull(cause - firstCause) ? Origin.NO_LINE : lines.getLong(cause - firstCause);
        }

        /** How many rows from this one on come from consecutive changes, on consecutive lines or on none. */
        int runLength(RowPack rows, int from) {
            int cause = rows.cause(from);
            long line = line(cause);
            int most = Math.min(rows.size() - from, firstCause + notes.size() - cause);
            int length = 1;
            while (length < most
                    && rows.cause(from + length) == cause + length
                    && line(cause + length) == (line == Origin.NO_LINE ? line : line + length)) {
                length++;
            }
            return length;
        }
    }

    /** The change behind a rejected row that is being fed in again. */
    private record Revived(String source, String origin, long sourceMicros) {}

    private final long position;
    private final long stagedMicros;
    private final boolean endsTransaction;
    private final boolean tick;
    private final int changeCount;
    private final boolean predatesCorrections;
    private final long presentMicros;
    private final List<Provenance> sources = new ArrayList<>();
    private final Map<SourceColumn, Column> recalled = new HashMap<>();
    private final Map<String, SnapshotPart> snapshots = new HashMap<>();
    private final Map<String, List<Reject.Id>> superseded = new HashMap<>();
    private final OptionalLong asOfMicros;
    private final Optional<Instruction> instruction;

    /** Steps add to it side by side. Only an instruction has any, and it has no other changes. */
    private final List<Revived> revived = Collections.synchronizedList(new ArrayList<>(0));

    /** Numbers the entry's changes from 0, source after source. These are the causes that rows carry. */
    public Moment(LogEntry entry) {
        this(entry, false, entry.presentMicros());
    }

    private Moment(LogEntry entry, boolean predatesCorrections, long presentMicros) {
        this.predatesCorrections = predatesCorrections;
        this.presentMicros = presentMicros;
        this.position = entry.position();
        this.stagedMicros = entry.stagedMicros();
        this.endsTransaction = entry.endsTransaction();
        this.tick = entry.isTick();
        this.instruction = entry.instruction();
        this.asOfMicros = entry.changes().stream()
                .flatMap(changes ->
                        changes.snapshot().flatMap(part -> part.snapshot().asOf()).stream())
                .mapToLong(Times::micros)
                .findFirst();
        int firstCause = 0;
        for (Changes changes : entry.changes()) {
            sources.add(new Provenance(changes.source(), changes.origin(), firstCause, changes.notes()));
            firstCause += changes.rows().size();
            if (!changes.superseded().isEmpty()) {
                superseded.put(changes.source(), changes.superseded());
            }
        }
        this.changeCount = firstCause;
    }

    /** For a log whose entries through this position {@linkplain #predatesCorrections predate the corrections}. */
    public static Moment inLogUpgradedAt(long upgradePosition, LogEntry entry) {
        return new Moment(entry, entry.position() <= upgradePosition, entry.presentMicros());
    }

    /** For a run with no log, whose staged times may be made up. */
    public static Moment offline(LogEntry entry, long presentMicros) {
        return new Moment(entry, false, presentMicros);
    }

    public long position() {
        return position;
    }

    /** The only clock that an operator has. It is the same in every replay. */
    public long stagedMicros() {
        return stagedMicros;
    }

    /**
     * The real time at which the entry came. It differs from the staged time only where a test makes that up, and where
     * the clock has been set back, since the staged time never goes back.
     */
    public long presentMicros() {
        return presentMicros;
    }

    /**
     * Whether the first release worked through the entry. The warehouse may hold what it made of it, so an operator
     * whose rule has since been corrected must replay it under the former rule.
     */
    public boolean predatesCorrections() {
        return predatesCorrections;
    }

    public boolean endsTransaction() {
        return endsTransaction;
    }

    public boolean isTick() {
        return tick;
    }

    public Optional<Instruction> instruction() {
        return instruction;
    }

    /** For a replay: gives a rejected row a cause at this position, which leads back to its first. */
    public int revive(String source, String origin, long sourceMicros) {
        synchronized (revived) {
            revived.add(new Revived(source, origin, sourceMicros));
            return revived.size() - 1;
        }
    }

    /** The source of a change. For {@link RowPack#NO_CAUSE} it is the entry's first, and empty if there is none. */
    public String source(int cause) {
        if (isUnknown(cause)) {
            return sources.isEmpty() ? "" : sources.get(0).source();
        }
        return instruction.isPresent()
                ? revived.get(cause).source()
                : provenance(cause).source();
    }

    /** The file and line, or the sender, of a change; empty for {@link RowPack#NO_CAUSE}. */
    public String origin(int cause) {
        if (isUnknown(cause)) {
            return "";
        } else if (instruction.isPresent()) {
            return revived.get(cause).origin();
        }
        Provenance source = provenance(cause);
        return new Origin(position, source.origin(), source.line(cause)).text();
    }

    /** The same for each row of a pack. A user's own step may give a row a cause that no change has. */
    public Origins origins(RowPack rows) {
        Origins.Builder origins = new Origins.Builder();
        int causes = instruction.isPresent() ? revived.size() : changeCount;
        while (origins.size() < rows.size()) {
            int cause = rows.cause(origins.size());
            if (cause < 0 || cause >= causes) {
                origins.add(position, "", Origin.NO_LINE);
            } else if (instruction.isPresent()) {
                origins.add(position, origin(cause), Origin.NO_LINE);
            } else {
                Provenance source = provenance(cause);
                origins.addRun(source.runLength(rows, origins.size()), position, source.origin(), source.line(cause));
            }
        }
        return origins.build();
    }

    /** The time that a snapshot is of, or when the source made a change, or else when it was staged. */
    public long sourceMicros(int cause) {
        if (asOfMicros.isPresent() || isUnknown(cause)) {
            return asOfMicros.orElse(stagedMicros);
        } else if (instruction.isPresent()) {
            return revived.get(cause).sourceMicros();
        }
        Provenance source = provenance(cause);
        Column times = source.notes().column(Changes.SOURCE_TIME);
        int row = cause - source.firstCause();
        return times.isNull(row) ? stagedMicros : times.getLong(row);
    }

    /**
     * What a change itself says in a {@linkplain StepContext#recall recalled} column. A retraction cannot tell, since it
     * repeats the old row. Empty if that is NULL, or if the change is another source's.
     */
    public OptionalLong time(int cause, SourceColumn column) {
        Column times = recalled.get(column);
        if (times == null
                || cause == RowPack.NO_CAUSE
                || !provenance(cause).source().equals(column.source())) {
            return OptionalLong.empty();
        }
        int row = cause
                - sources.stream()
                        .filter(source -> source.source().equals(column.source()))
                        .findFirst()
                        .orElseThrow()
                        .firstCause();
        return times.isNull(row) ? OptionalLong.empty() : OptionalLong.of(times.getLong(row));
    }

    /** For the intake, before any operator sees this position: a value for each cause from the source's first on. */
    public void keep(SourceColumn column, Column times) {
        recalled.put(column, times);
    }

    /** By source, the rejects whose rows a sender has mended or withdrawn at this position. */
    public Map<String, List<Reject.Id>> superseded() {
        return superseded;
    }

    /** Present where the source's changes at this position are part of a snapshot. */
    public Optional<SnapshotPart> snapshot(String source) {
        return Optional.ofNullable(snapshots.get(source));
    }

    /** For the intake, before any operator sees this position. */
    public void keep(String source, SnapshotPart part) {
        snapshots.put(source, part);
    }

    /** The rows that a new plan starts from have lost their way back to a change. */
    private boolean isUnknown(int cause) {
        return cause == RowPack.NO_CAUSE || instruction.orElse(null) instanceof Instruction.NewPlan;
    }

    private Provenance provenance(int cause) {
        int index = sources.size() - 1;
        while (sources.get(index).firstCause() > cause) {
            index--;
        }
        return sources.get(index);
    }
}
