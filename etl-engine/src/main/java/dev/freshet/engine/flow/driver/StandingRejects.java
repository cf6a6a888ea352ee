package dev.freshet.engine.flow.driver;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.type.Schema;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The rejects of one step that nobody has dealt with, in the step's state. So they are checkpointed with everything
 * else, and feeding them in again is as repeatable as any other log entry.
 *
 * <pre>
 * rejects          as {@link StandingReject} has them
 * rejects by row   a changing row's identity → the keys of its rejected copies
 * reject schemas   fingerprint → schema
 * reject notes     0 → each source (text) and its number of rejects that wait (unsigned)
 *                  1 → where a replay has come to
 *                  2 → nothing, once the step's rules have been edited
 * </pre>
 */
public final class StandingRejects {
    private static final byte[] ALL = {};
    private static final byte[] COUNTS = {0};
    private static final byte[] CURSOR = {1};
    private static final byte[] EDITED = {2};
    private static final int KEY_BYTES = 2 * Long.BYTES;

    private final String step;
    private final State rejects;
    private final State byRow;
    private final State schemas;
    private final State notes;
    private final Map<Schema, Long> fingerprints = new HashMap<>();
    private final Map<String, Long> waiting = new ConcurrentHashMap<>();
    private boolean mayHoldRows;

    StandingRejects(String step, OperatorContext context) {
        this.step = step;
        this.rejects = context.state("rejects");
        this.byRow = context.state("rejects by row");
        this.schemas = context.state("reject schemas");
        this.notes = context.state("reject notes");
        byte[] counts = notes.get(COUNTS);
        mayHoldRows = counts != null && !byRow.scan(ALL, null, 1).isEmpty();
        for (ByteReader in = new ByteReader(counts == null ? ALL : counts); in.remaining() > 0; ) {
            waiting.put(in.readString(), in.readUnsigned());
        }
    }

    /** By source, how many wait for somebody to replay or discard them. Any thread may ask. */
    public Map<String, Long> waiting() {
        return Collections.unmodifiableMap(waiting);
    }

    /** False where no retraction can be that of a rejected row. */
    boolean mayHoldRows() {
        return mayHoldRows;
    }

    /** {@code identity} is given where the row can be taken back. */
    void add(StandingReject reject, byte @Nullable [] identity) {
        rejects.put(reject.key(), reject.value());
        count(reject, 1);
        if (identity != null) {
            byte[] others = Objects.requireNonNullElse(byRow.get(identity), ALL);
            byRow.put(
                    identity, new ByteWriter().write(others).write(reject.key()).toByteArray());
            mayHoldRows = true;
        }
    }

    void replace(StandingReject before, StandingReject after) {
        count(before, -1);
        add(after, null);
    }

    void remove(StandingReject reject, byte @Nullable [] identity) {
        byte[] key = reject.key();
        rejects.remove(key);
        count(reject, -1);
        if (identity == null) {
            return;
        }
        byte[] keys = Objects.requireNonNullElse(byRow.get(identity), ALL);
        ByteWriter others = new ByteWriter();
        for (int at = 0; at < keys.length; at += KEY_BYTES) {
            if (!Arrays.equals(keys, at, at + KEY_BYTES, key, 0, KEY_BYTES)) {
                others.write(keys, at, at + KEY_BYTES);
            }
        }
        if (others.size() == 0) {
            byRow.remove(identity);
        } else {
            byRow.put(identity, others.toByteArray());
        }
    }

    /** The latest reject of the row with this identity. */
    @Nullable
    StandingReject find(byte[] identity) {
        byte[] keys = byRow.get(identity);
        if (keys == null) {
            return null;
        }
        byte[] key = Arrays.copyOfRange(keys, keys.length - KEY_BYTES, keys.length);
        return StandingReject.read(step, key, requireNonNull(rejects.get(key)));
    }

    /** Null if the reject is another step's, or no longer stands. */
    @Nullable
    StandingReject find(Reject.Id id) {
        byte[] key = StandingReject.key(id);
        byte[] value = id.step().equals(step) ? rejects.get(key) : null;
        StandingReject found = value == null ? null : StandingReject.read(step, key, value);
        return found != null && found.report().id().equals(id) ? found : null;
    }

    /** Oldest first. */
    List<StandingReject> page(byte @Nullable [] after, int limit) {
        return rejects.scan(ALL, after, limit).stream()
                .map(entry -> StandingReject.read(step, entry.key(), entry.value()))
                .toList();
    }

    void forEach(Consumer<StandingReject> action) {
        rejects.forEach(entry -> action.accept(StandingReject.read(step, entry.key(), entry.value())));
    }

    /** A row outlasts the plan that it was rejected under, so it names its own columns. */
    long register(Schema schema) {
        return fingerprints.computeIfAbsent(schema, unknown -> {
            long fingerprint = Digest.fingerprint(schema.toString());
            ByteWriter out = new ByteWriter();
            schema.write(out);
            schemas.put(new ByteWriter().writeLong(fingerprint).toByteArray(), out.toByteArray());
            return fingerprint;
        });
    }

    Schema schemaOf(StandingReject reject) {
        byte[] key = new ByteWriter().writeLong(reject.schema()).toByteArray();
        return Schema.read(new ByteReader(requireNonNull(schemas.get(key))));
    }

    byte @Nullable [] cursor() {
        return notes.get(CURSOR);
    }

    void moveCursor(byte @Nullable [] cursor) {
        if (cursor != null) {
            notes.put(CURSOR, cursor);
        } else if (cursor() != null) {
            notes.remove(CURSOR);
        }
    }

    boolean rulesWereEdited() {
        return notes.get(EDITED) != null;
    }

    void noteEditedRules() {
        notes.put(EDITED, ALL);
    }

    private void count(StandingReject reject, long change) {
        if (reject.report().status().waits()) {
            waiting.merge(reject.source(), change, Long::sum);
            ByteWriter out = new ByteWriter();
            waiting.forEach((source, count) -> out.writeString(source).writeUnsigned(count));
            notes.put(COUNTS, out.toByteArray());
        }
    }
}
