package dev.freshet.engine.change.reconcile;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Finds the keys in which two sets of rows differ, in whatever order the rows come. It cuts the keys into ranges by their
 * hash, and compares a checksum of each range. Only the rows of ranges that differ are read again, and matched by key.
 */
public final class RowComparison {
    /**
     * One key's rows, each as {@link RowCodec} writes it; null where that side has none.
     *
     * @param repeated whether more than one row was found
     */
    public record Difference(byte[] key, byte @Nullable [] expected, byte @Nullable [] found, boolean repeated) {}

    private static final int RANGES = 1 << 16;
    private static final byte[] PRESENT = {1};

    private final Schema schema;
    private final List<String> key;
    private final List<String> compared;
    private final MessageDigest digest = Digest.sha256();

    /** Both sides have the schema's columns, of which only the {@code compared} count. They include the key. */
    public RowComparison(Schema schema, List<String> key, List<String> compared) {
        this.schema = schema;
        this.key = key;
        this.compared = compared;
    }

    /** The expected rows may take back earlier ones, and of two with one key the later stands. */
    public void run(Adopting.Rows expected, Adopting.Rows found, Supplier<State> scratch, Consumer<Difference> sink) {
        long[] checksums = new long[RANGES];
        expected.forEach(rows -> addUp(rows, 1, checksums));
        found.forEach(rows -> addUp(rows, -1, checksums));
        if (Arrays.stream(checksums).allMatch(checksum -> checksum == 0)) {
            return;
        }
        State wanted = scratch.get();
        State present = scratch.get();
        State repeats = scratch.get();
        expected.forEach(rows -> collect(rows, checksums, wanted, again -> {}));
        found.forEach(rows -> collect(rows, checksums, present, again -> repeats.put(again, PRESENT)));
        wanted.forEach(entry -> {
            byte[] row = present.get(entry.key());
            boolean repeated = repeats.get(entry.key()) != null;
            if (row == null || repeated || !differingColumns(entry.value(), row).isEmpty()) {
                sink.accept(new Difference(entry.key(), entry.value(), row, repeated));
            }
        });
        present.forEach(entry -> {
            if (wanted.get(entry.key()) == null) {
                sink.accept(new Difference(entry.key(), null, entry.value(), false));
            }
        });
    }

    public List<String> differingColumns(byte[] expected, byte[] found) {
        if (Arrays.equals(expected, found)) {
            return List.of();
        }
        RowPack both = RowKeys.read(schema, List.of(expected, found));
        return compared.stream()
                .filter(name -> {
                    RowKeys values = new RowKeys(both, List.of(name));
                    return !Arrays.equals(values.of(0), values.of(1));
                })
                .toList();
    }

    /** Some columns of a row of a {@link Difference}, as a JSON object. */
    public String show(byte[] row, List<String> columns) {
        RowPack pack = RowKeys.read(schema, List.of(row));
        return JsonFormatter.format(
                pack.withColumns(schema.select(columns), List.of(pack.columns(schema.indexesOf(columns)))), 0);
    }

    private void addUp(RowPack rows, long side, long[] checksums) {
        RowKeys keys = new RowKeys(rows, key);
        RowKeys values = new RowKeys(rows, compared);
        for (int row = 0; row < rows.size(); row++) {
            checksums[range(keys.of(row))] += side
                    * rows.sign(row)
                    * ByteBuffer.wrap(digest.digest(values.of(row))).getLong();
        }
    }

    private void collect(RowPack rows, long[] checksums, State byKey, Consumer<byte[]> onRepeat) {
        RowKeys keys = new RowKeys(rows, key);
        RowKeys values = new RowKeys(rows, schema.names());
        for (int row = 0; row < rows.size(); row++) {
            byte[] rowKey = keys.of(row);
            if (checksums[range(rowKey)] == 0) {
                continue;
            } else if (rows.isRetraction(row)) {
                byKey.remove(rowKey);
                continue;
            } else if (byKey.get(rowKey) != null) {
                onRepeat.accept(rowKey);
            }
            byKey.put(rowKey, values.of(row));
        }
    }

    private static int range(byte[] key) {
        CRC32C hash = new CRC32C();
        hash.update(key);
        return (int) (hash.getValue() % RANGES);
    }
}
