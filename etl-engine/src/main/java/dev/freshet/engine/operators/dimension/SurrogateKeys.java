package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.state.KeyCounts;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Objects;

/**
 * A dimension's surrogate keys, in a state that it shares with the lookups that infer members for it. At each position
 * the dimension takes keys first, then those lookups, and last {@link InferredMembers} collects what they inferred.
 *
 * <pre>
 * 0                    → the highest key (unsigned)
 * 1, member's key      → the key (unsigned) that waits for this inferred member
 * 2                    → the number (unsigned) of members inferred at this position
 * 2, number (unsigned) → key (unsigned), cause (signed), member's key (sized), counted from 1
 * </pre>
 */
public final class SurrogateKeys {
    /** A member that a fact named before the dimension had it. */
    record Inferred(long surrogateKey, int cause, byte[] member) {}

    /** Keys count from 1. */
    static final long NONE = 0;

    private static final byte[] HIGHEST = {0};
    private static final byte[] WAITING = {1};
    private static final byte[] NEW = {2};

    private final State state;
    private final KeyCounts numbers;
    private final ByteWriter scratch = new ByteWriter();

    public SurrogateKeys(State state) {
        this.state = state;
        this.numbers = new KeyCounts(state);
    }

    public static Blueprint.Shared of(String dimension) {
        return new Blueprint.Shared("dimension " + dimension, "surrogate keys");
    }

    /** The key for a member's new version: the one that waits for it, or else the next. */
    long take(byte[] member) {
        long waiting = numbers.get(waitingKey(member));
        if (waiting == NONE) {
            return numbers.add(HIGHEST, 1);
        }
        state.remove(waitingKey(member));
        return waiting;
    }

    /** Never hands out this key, or a lower one. */
    void goOnAfter(long key) {
        if (key > numbers.get(HIGHEST)) {
            numbers.add(HIGHEST, key - numbers.get(HIGHEST));
        }
    }

    /** Lets a key that was handed out elsewhere wait for its member. */
    void reserve(byte[] member, long key) {
        goOnAfter(key);
        numbers.add(waitingKey(member), key - numbers.get(waitingKey(member)));
    }

    boolean isInferred(byte[] member) {
        return numbers.get(waitingKey(member)) != NONE;
    }

    /** The key of a member that the dimension lacks, which is the same for all who ask until the real one comes. */
    public long infer(byte[] member, int cause) {
        long key = numbers.get(waitingKey(member));
        if (key == NONE) {
            key = numbers.add(HIGHEST, 1);
            numbers.add(waitingKey(member), key);
            state.put(
                    newKey(numbers.add(NEW, 1)),
                    scratch.clear()
                            .writeUnsigned(key)
                            .writeSigned(cause)
                            .writeSized(member)
                            .toByteArray());
        }
        return key;
    }

    /** How many members were inferred since the last call. Each is then to be {@linkplain #removeNew removed}. */
    long takeNewCount() {
        long count = numbers.get(NEW);
        if (count > 0) {
            state.remove(NEW);
        }
        return count;
    }

    Inferred removeNew(long number) {
        ByteReader in = new ByteReader(Objects.requireNonNull(state.get(newKey(number))));
        state.remove(newKey(number));
        return new Inferred(in.readUnsigned(), (int) in.readSigned(), in.readSized());
    }

    private byte[] waitingKey(byte[] member) {
        return scratch.clear().write(WAITING).write(member).toByteArray();
    }

    private byte[] newKey(long number) {
        return scratch.clear().write(NEW).writeUnsigned(number).toByteArray();
    }
}
