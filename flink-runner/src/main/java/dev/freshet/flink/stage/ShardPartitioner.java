package dev.freshet.flink.stage;

import dev.freshet.records.pack.Column;

/** Picks each row's shard. State is stored by shard, so the same values must give the same one in every release. */
final class ShardPartitioner {
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private ShardPartitioner() {}

    static long[] of(Column[] key, int rows, int shards) {
        long[] hashes = new long[rows];
        for (Column column : key) {
            boolean variableWidth = column.type().isVariableWidth();
            for (int row = 0; row < rows; row++) {
                long value = variableWidth || column.isWide(row) ? hashOfBytes(column, row) : column.getLong(row);
                hashes[row] = mix(hashes[row] ^ (column.isNull(row) ? 0 : value));
            }
        }
        for (int row = 0; row < rows; row++) {
            hashes[row] = ((mix(hashes[row]) >>> Integer.SIZE) * shards) >>> Integer.SIZE;
        }
        return hashes;
    }

    private static long hashOfBytes(Column column, int row) {
        byte[] bytes = column.bytes();
        long hash = 0;
        for (int at = column.start(row), end = column.end(row); at < end; at++) {
            hash = hash * 131 + bytes[at];
        }
        return hash;
    }

    private static long mix(long bits) {
        long product = bits * MIXER;
        return product ^ (product >>> Integer.SIZE);
    }
}
