package dev.freshet.connectors.mysql.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;

/** A place between two events of the binlog. */
public record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
    /** Files are numbered, and the number outgrows its six digits. */
    private static final Comparator<BinlogPosition> ORDER = Comparator.comparingInt(
                    (BinlogPosition position) -> position.file.length())
            .thenComparing(BinlogPosition::file)
            .thenComparingLong(BinlogPosition::offset);

    public static BinlogPosition ofKey(List<byte[]> key) {
        return new BinlogPosition(new String(key.get(0), UTF_8), new BigInteger(1, key.get(1)).longValue());
    }

    /** In the form in which a cursor holds a key. */
    public List<byte[]> asKey() {
        return List.of(file.getBytes(UTF_8), BigInteger.valueOf(offset).toByteArray());
    }

    @Override
    public int compareTo(BinlogPosition other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
