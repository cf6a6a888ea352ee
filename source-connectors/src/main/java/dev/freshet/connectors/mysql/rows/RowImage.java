package dev.freshet.connectors.mysql.rows;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.records.bytes.ByteWriter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;

/**
 * The source's columns of one row, as the server prints them: numbers and times in ASCII, a {@code TIMESTAMP} in UTC,
 * an {@code ENUM} or {@code SET} as its number, text in its column's character set. Values may be set in any order.
 */
public final class RowImage {
    private static final int NULL = -1;

    private final ByteWriter bytes = new ByteWriter(64);
    private final int[] starts;
    private final int[] ends;

    RowImage(int columns) {
        this.starts = new int[columns];
        this.ends = new int[columns];
    }

    /** A row of {@link SourceTable#select}. */
    public static RowImage of(ResultSet row, SourceTable table) throws SQLException {
        RowImage image = new RowImage(table.columns().size());
        image.clear();
        for (int column = 0; column < table.columns().size(); column++) {
            byte[] value = row.getBytes(column + 1);
            if (value != null) {
                ByteWriter out = image.begin(column);
                // The binlog has their bits, so Java must print them on both ways.
                switch (table.columns().get(column).kind()) {
                    case FLOAT ->
                        out.write(Float.toString((float) Double.parseDouble(new String(value, US_ASCII)) + 0f));
                    case DOUBLE -> out.write(Double.toString(Double.parseDouble(new String(value, US_ASCII)) + 0d));
                    default -> out.write(value);
                }
                image.end(column);
            }
        }
        return image;
    }

    /** Makes every value NULL. */
    void clear() {
        bytes.clear();
        Arrays.fill(starts, NULL);
    }

    /** Where to write the column's value, until {@link #end}. */
    ByteWriter begin(int column) {
        starts[column] = bytes.size();
        return bytes;
    }

    void end(int column) {
        ends[column] = bytes.size();
    }

    boolean isNull(int column) {
        return starts[column] == NULL;
    }

    byte[] array() {
        return bytes.array();
    }

    int from(int column) {
        return starts[column];
    }

    int to(int column) {
        return ends[column];
    }

    public int sizeInBytes() {
        return bytes.size();
    }

    public byte[] value(int column) {
        return Arrays.copyOfRange(array(), from(column), to(column));
    }

    public boolean agreesWith(RowImage other, int[] columns) {
        for (int column : columns) {
            boolean same = (isNull(column) || other.isNull(column))
                    ? isNull(column) == other.isNull(column)
                    : Arrays.equals(
                            array(), from(column), to(column), other.array(), other.from(column), other.to(column));
            if (!same) {
                return false;
            }
        }
        return true;
    }

    /** Equal for two rows just if they agree in these columns. */
    public String identity(int[] columns) {
        ByteWriter identity = new ByteWriter(16);
        for (int column : columns) {
            identity.writeSized(isNull(column) ? new byte[0] : value(column));
        }
        return new String(identity.array(), 0, identity.size(), ISO_8859_1);
    }
}
