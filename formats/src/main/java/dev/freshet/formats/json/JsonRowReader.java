package dev.freshet.formats.json;

import dev.freshet.formats.json.MemberPaths.Member;
import dev.freshet.formats.values.ColumnReader;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.ValueReader;
import dev.freshet.formats.values.ValueSpellings;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.pack.Column;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON objects that come one at a time, and not in a file, by the rules of a file's. With no sample to go by,
 * only the format's settings say how values are spelled. It belongs to one thread, and holds one object at a time.
 */
public final class JsonRowReader {
    private final ColumnSlots slots;
    private final JsonSplitter splitter;
    private final RecordCells cells = new RecordCells();
    private final ValueReader[] values;
    private final ColumnReader sourceTimes;

    public JsonRowReader(SourceSpec source, FileFormat format, ZoneId zone) {
        this.slots = new ColumnSlots(source);
        ValueSpellings spellings = ValueSpellings.declared(format, slots);
        this.splitter = new JsonSplitter(new MemberPaths(slots, Set.of()), spellings.nulls());
        this.values = new ValueReader[slots.count()];
        Arrays.setAll(values, slot -> new ValueReader(spellings, slots, slot, zone, true));
        int slot = slots.sourceTime();
        this.sourceTimes = new ColumnReader(slots, slot, slot, values[slot], true, 1);
    }

    public ColumnSlots slots() {
        return slots;
    }

    /** Puts the object's members in the {@link #cells}, or throws a {@code BadValueException}. */
    public void split(JsonSlice object) {
        splitter.split(object.bytes(), object.from(), object.to(), cells);
    }

    /** One for each slot. The caller may respell them before they are read. */
    public RecordCells cells() {
        return cells;
    }

    /** The path of the member that a slot's cell came from, if any. */
    public @Nullable String path(int slot) {
        Member member = splitter.given(slot);
        return member == null ? null : member.path();
    }

    public Optional<Op> op() {
        return cells.hasValue(slots.op()) ? Optional.of(Op.parse(cells.stripped(slots.op()))) : Optional.empty();
    }

    /** The object's {@code _source_time}, if it has one. */
    public long sourceMicrosOr(long otherwise) {
        if (!cells.hasValue(slots.sourceTime())) {
            return otherwise;
        }
        sourceTimes.truncate(0);
        sourceTimes.read(cells);
        Column time = sourceTimes.build(1);
        return time.isNull(0) ? otherwise : time.getLong(0);
    }

    /** For each column, a reader that appends to the open row of these changes. */
    public ColumnReader[] readersInto(ChangesBuilder changes) {
        ColumnReader[] readers = new ColumnReader[slots.columns()];
        Arrays.setAll(readers, slot -> new ColumnReader(slots, slot, values[slot], changes.column(slot)));
        return readers;
    }
}
