package dev.freshet.engine.operators.dimension;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;

/** A row of a dimension. It is valid from one time up to, but not at, another. Only an adopted one can have no start. */
public record MemberVersion(long surrogateKey, long from, long to, VersionCells cells) {
    /** The start of a row that has always been valid. */
    public static final long EVER = Long.MIN_VALUE;

    /** The end of the current version. */
    public static final long OPEN = Long.MAX_VALUE;

    static MemberVersion read(ByteReader in) {
        return new MemberVersion(in.readUnsigned(), in.readSigned(), in.readSigned(), VersionCells.read(in));
    }

    ByteWriter write(ByteWriter out) {
        cells.write(out.writeUnsigned(surrogateKey).writeSigned(from).writeSigned(to));
        return out;
    }

    boolean isOpen() {
        return to == OPEN;
    }

    MemberVersion until(long end) {
        return new MemberVersion(surrogateKey, from, end, cells);
    }

    /** This version with its start and its end moved back to the time, where they lie after it. */
    MemberVersion notAfter(long time) {
        return new MemberVersion(surrogateKey, Math.min(from, time), isOpen() ? OPEN : Math.min(to, time), cells);
    }

    MemberVersion with(VersionCells other) {
        return new MemberVersion(surrogateKey, from, to, other);
    }

    void put(PackBuilder rows, boolean retraction, int cause) {
        int column = 0;
        rows.column(column++).putLong(surrogateKey);
        for (int i = 0; i < cells.size(); i++) {
            RowCodec.read(new ByteReader(cells.get(i)), rows.column(column++));
        }
        if (from == EVER) {
            rows.column(column++).appendNull();
        } else {
            rows.column(column++).putLong(from);
        }
        if (isOpen()) {
            rows.column(column++).appendNull();
        } else {
            rows.column(column++).putLong(to);
        }
        rows.column(column).putLong(isOpen() ? 1 : 0);
        rows.endRow(retraction, cause);
    }
}
