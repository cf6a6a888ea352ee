package dev.freshet.adsa.state;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.bytes.LittleEndian;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A hash table of keys and values in two flat arrays, so the garbage collector has nothing to trace. A lookup's time goes
 * to missing the processor's cache, so all of an entry lies in one place, and is known by its offset there.
 *
 * <pre>
 * entry = mark (1), key's length (4), value's length or -1 (4), room for the value (4), key, value
 * </pre>
 */
final class CachedEntries {
    static final int ABSENT = -1;

    private static final int KEY_LENGTH = 1;
    private static final int VALUE_LENGTH = KEY_LENGTH + Integer.BYTES;
    private static final int ROOM = VALUE_LENGTH + Integer.BYTES;
    private static final int KEY = ROOM + Integer.BYTES;
    /** Values such as sums often grow by a byte, and should not have to move for that. */
    private static final int SPARE_BYTES = 2;
    /** An entry's share of the slots, and of the room that the arrays have for growing. */
    private static final int OVERHEAD_BYTES = 32;

    private static final byte CLEAN = 0;
    private static final byte DIRTY = 1;
    private static final byte WRITTEN = 2;

    private final ByteWriter entries = new ByteWriter();
    // An entry that has moved since it was listed is clean in its old place.
    private final IntList dirtyOnce = new IntArrayList();
    private final IntList dirtyAgain = new IntArrayList();
    /** Open addressing, at most half full. A slot holds a key's hash above its entry plus one, or zero. */
    private long[] slots = new long[32];

    private int size;

    long sizeInBytes() {
        return entries.size() + (long) size * OVERHEAD_BYTES;
    }

    /** The key's entry, or {@link #ABSENT}. */
    int find(byte[] key) {
        return (int) slots[probe(key, hash(key))] - 1;
    }

    byte[] key(int entry) {
        return Arrays.copyOfRange(entries.array(), entry + KEY, valueStart(entry));
    }

    /** Null if the key was removed. */
    byte @Nullable [] value(int entry) {
        int length = field(entry, VALUE_LENGTH);
        int start = valueStart(entry);
        return length == ABSENT ? null : Arrays.copyOfRange(entries.array(), start, start + length);
    }

    /** Returns the key's entry, which is a new one if the value has outgrown the old. */
    int set(byte[] key, byte @Nullable [] value) {
        int hash = hash(key);
        int slot = probe(key, hash);
        int entry = (int) slots[slot] - 1;
        int length = value == null ? ABSENT : value.length;
        if (entry == ABSENT) {
            entry = append(key, length, slot, hash);
            if (2 * ++size == slots.length) {
                grow();
            }
        } else if (length > field(entry, ROOM)) {
            entries.array()[entry] = CLEAN;
            entry = append(key, length, slot, hash);
        }
        LittleEndian.putInt(entries.array(), entry + VALUE_LENGTH, length);
        if (value != null) {
            System.arraycopy(value, 0, entries.array(), entry + KEY + key.length, length);
        }
        return entry;
    }

    void markDirty(int entry) {
        byte mark = entries.array()[entry];
        if (mark != DIRTY) {
            entries.array()[entry] = DIRTY;
            (mark == WRITTEN ? dirtyAgain : dirtyOnce).add(entry);
        }
    }

    /** The dirty entries that have not been written back since they came. */
    IntList dirtyOnce() {
        return dirtyOnce;
    }

    IntList dirtyAgain() {
        return dirtyAgain;
    }

    /** Takes them off their list. */
    void markWritten(IntList dirty) {
        dirty.forEach(entry -> entries.array()[entry] = WRITTEN);
        dirty.clear();
    }

    /**
     * Sorts dirty entries by their keys' first bytes. RocksDB's write buffer is a skip list, in which a key far from the
     * last one misses the processor's cache at every level.
     */
    int[] inKeyOrder(IntList dirty) {
        long[] order = new long[dirty.size()];
        int count = 0;
        for (int i = 0; i < order.length; i++) {
            int entry = dirty.getInt(i);
            if (entries.array()[entry] == DIRTY) {
                int start = ByteBuffer.wrap(Arrays.copyOf(key(entry), Integer.BYTES))
                        .getInt();
                order[count++] = (long) (start ^ Integer.MIN_VALUE) << Integer.SIZE | entry;
            }
        }
        Arrays.sort(order, 0, count);
        int[] sorted = new int[count];
        Arrays.setAll(sorted, i -> (int) order[i]);
        return sorted;
    }

    private int append(byte[] key, int valueLength, int slot, int hash) {
        int room = valueLength + SPARE_BYTES;
        int entry = entries.size();
        entries.writeByte(CLEAN)
                .writeInt(key.length)
                .writeInt(ABSENT)
                .writeInt(room)
                .write(key)
                .reserve(room);
        slots[slot] = (long) hash << Integer.SIZE | (entry + 1);
        return entry;
    }

    private int probe(byte[] key, int hash) {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long found = slots[slot]; found != 0; found = slots[slot]) {
            int entry = (int) found - 1;
            if ((int) (found >>> Integer.SIZE) == hash
                    && KeyIndex.equals(entries.array(), entry + KEY, valueStart(entry), key, key.length)) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        int mask = slots.length - 1;
        for (long found : old) {
            if (found != 0) {
                int slot = (int) (found >>> Integer.SIZE) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = found;
            }
        }
    }

    private int valueStart(int entry) {
        return entry + KEY + field(entry, KEY_LENGTH);
    }

    private int field(int entry, int offset) {
        return LittleEndian.getInt(entries.array(), entry + offset);
    }

    private static int hash(byte[] key) {
        return (int) KeyIndex.hash(key, key.length);
    }
}
