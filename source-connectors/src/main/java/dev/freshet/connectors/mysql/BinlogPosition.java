package dev.freshet.connectors.mysql;

import java.util.Comparator;

/** A place between two events of the binlog. */
record BinlogPosition(String file, long offset) implements Comparable<BinlogPosition> {
    /** Files are numbered, and the number outgrows its six digits. */
    private static final Comparator<BinlogPosition> ORDER = Comparator.comparingInt(
                    (BinlogPosition position) -> position.file.length())
            .thenComparing(BinlogPosition::file)
            .thenComparingLong(BinlogPosition::offset);

    @Override
    public int compareTo(BinlogPosition other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
