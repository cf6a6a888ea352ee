package dev.freshet.warehouse.jdbc.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.type.Type;
import java.util.List;

/**
 * Values as the server reads them, written straight from columns. The driver's batches do the same through an object
 * for each value, at about half the speed. Backslashes escape, which the session's SQL mode sees to.
 */
final class SqlText {
    private static final byte[] NULL = "NULL".getBytes(UTF_8);
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(UTF_8);
    /** For each byte, what follows the backslash that stands for it; zero for a byte that stands for itself. */
    private static final byte[] ESCAPES = new byte[256];

    static {
        ESCAPES[0] = '0';
        ESCAPES['\t'] = 't';
        ESCAPES['\n'] = 'n';
        ESCAPES['\''] = '\'';
        ESCAPES['\\'] = '\\';
    }

    private SqlText() {}

    static String quote(String name) {
        return '`' + name.replace("`", "``") + '`';
    }

    static String quote(List<String> names) {
        return names.stream().map(SqlText::quote).collect(joining(", "));
    }

    /** A row as a line of {@code LOAD DATA} in its default format. */
    static void writeLine(Column[] columns, int row, ByteWriter out) {
        for (Column column : columns) {
            if (column.isNull(row)) {
                out.writeByte('\\').writeByte('N');
            } else {
                writeBare(column, row, out);
            }
            out.writeByte('\t');
        }
        out.array()[out.size() - 1] = '\n';
    }

    /** A row's literals, with commas between them. */
    static void writeLiterals(Column[] columns, int row, ByteWriter out) {
        for (int i = 0; i < columns.length; i++) {
            writeLiteral(columns[i], row, i == 0 ? out : out.writeByte(','));
        }
    }

    static void writeLiteral(Column column, int row, ByteWriter out) {
        Type type = column.type();
        if (column.isNull(row)) {
            out.write(NULL);
        } else if (type.kind() == Type.Kind.BYTES) {
            writeHex(column.bytes(), column.start(row), column.end(row), out);
        } else if (type.isTextOrJson() || type.isTemporal()) {
            writeBare(column, row, out.writeByte('\''));
            out.writeByte('\'');
        } else {
            writeBare(column, row, out);
        }
    }

    private static void writeBare(Column column, int row, ByteWriter out) {
        switch (column.type().kind()) {
            case BOOLEAN -> out.writeByte(column.getBoolean(row) ? '1' : '0');
            case VARCHAR, TEXT, BYTES, JSON -> writeEscaped(column.bytes(), column.start(row), column.end(row), out);
            case TIMESTAMP, INSTANT -> TextFormatter.writeTimestamp(column.getLong(row), ' ', out);
            case INT, BIGINT, DECIMAL, DOUBLE, DATE -> TextFormatter.write(column, row, out);
        }
    }

    private static void writeEscaped(byte[] bytes, int from, int to, ByteWriter out) {
        int plainFrom = from;
        for (int at = from; at < to; at++) {
            byte escape = ESCAPES[bytes[at] & 0xFF];
            if (escape != 0) {
                out.write(bytes, plainFrom, at).writeByte('\\').writeByte(escape);
                plainFrom = at + 1;
            }
        }
        out.write(bytes, plainFrom, to);
    }

    private static void writeHex(byte[] bytes, int from, int to, ByteWriter out) {
        out.writeByte('x').writeByte('\'');
        for (int at = from; at < to; at++) {
            out.writeByte(HEX_DIGITS[(bytes[at] >> 4) & 0xF]).writeByte(HEX_DIGITS[bytes[at] & 0xF]);
        }
        out.writeByte('\'');
    }
}
