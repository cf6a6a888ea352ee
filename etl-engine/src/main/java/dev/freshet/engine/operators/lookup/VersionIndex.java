package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.operators.dimension.MemberVersion;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Relayout;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the version that was valid at a time. Most rows ask for the current one, which takes one read; any other takes
 * a seek to the first version that ends after that time.
 *
 * <pre>
 * open     match                            → from (signed), values (sized)
 * by end   match, to (ordered), key (sized) → the same
 * </pre>
 */
final class VersionIndex implements LookupIndex {
    private record Found(long from, byte[] values) {
        static Found read(byte[] stored) {
            ByteReader in = new ByteReader(stored);
            return new Found(in.readSigned(), in.readSized());
        }

        /** An inferred member has no start, and counts only where no real version does. */
        boolean startedBy(long time) {
            return from != MemberVersion.EVER && from <= time;
        }
    }

    private static final int PAGE_ROWS = 64;

    private final boolean bridgesGaps;
    private final State open;
    private final State byEnd;
    private final ByteWriter scratch = new ByteWriter();

    /** With {@code bridgesGaps}, a time between a member's delete and its return finds the version that it returned with. */
    VersionIndex(boolean bridgesGaps, OperatorContext context) {
        this.bridgesGaps = bridgesGaps;
        this.open = context.state("open");
        this.byEnd = context.state("by end");
    }

    @Override
    public void add(Listing row) {
        byte[] stored =
                scratch.clear().writeSigned(row.from()).writeSized(row.values()).toByteArray();
        byEnd.put(endKey(row), stored);
        if (row.to() == MemberVersion.OPEN) {
            open.put(row.match(), stored);
        }
    }

    @Override
    public void remove(Listing row) {
        byEnd.remove(endKey(row));
        if (row.to() == MemberVersion.OPEN) {
            open.remove(row.match());
        }
    }

    @Override
    public byte @Nullable [] find(byte[] match, long at) {
        byte[] stored = open.get(match);
        Found found = stored == null ? null : Found.read(stored);
        return found != null && found.startedBy(at) ? found.values() : seek(match, at);
    }

    @Override
    public void reshape(Relayout values) {
        for (State versions : List.of(open, byEnd)) {
            versions.replaceAll(stored -> {
                Found found = Found.read(stored);
                return scratch.clear()
                        .writeSigned(found.from())
                        .writeSized(values.apply(found.values()))
                        .toByteArray();
            });
        }
    }

    private byte @Nullable [] seek(byte[] match, long at) {
        // A stored key goes on after its end time, so one that ends at the next moment sorts after this.
        byte[] start = scratch.clear().write(match).writeOrderedLong(at + 1).toByteArray();
        List<State.Entry> page = byEnd.scan(match, start, 1);
        if (page.isEmpty()) {
            return null;
        }
        State.Entry next = page.get(0);
        Found candidate = Found.read(next.value());
        if (candidate.from() <= at) {
            return candidate.values();
        }
        Found overlapping = startedBy(at, match, next.key());
        if (overlapping != null) {
            return overlapping.values();
        }
        return bridgesGaps || Arrays.equals(byEnd.scan(match, null, 1).get(0).key(), next.key())
                ? candidate.values()
                : null;
    }

    /** Where the match is not a member's key, a version that ends later may have started sooner. */
    private @Nullable Found startedBy(long at, byte[] match, byte[] after) {
        List<State.Entry> page = byEnd.scan(match, after, PAGE_ROWS);
        while (!page.isEmpty()) {
            for (State.Entry entry : page) {
                Found found = Found.read(entry.value());
                if (found.startedBy(at)) {
                    return found;
                }
            }
            page = byEnd.scan(match, page.get(page.size() - 1).key(), PAGE_ROWS);
        }
        return null;
    }

    private byte[] endKey(Listing row) {
        return scratch.clear()
                .write(row.match())
                .writeOrderedLong(row.to())
                .writeSized(row.key())
                .toByteArray();
    }
}
