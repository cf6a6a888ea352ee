package dev.freshet.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;

/** Writes the values of a {@link RowRecord} as text or as JSON. They may be ones that no Freshet type holds, such as NaN. */
final class ValueSpeller {
    private final List<ParquetColumn> columns;

    ValueSpeller(List<ParquetColumn> columns) {
        this.columns = columns;
    }

    /** Spells a value that a record holds as a long. */
    static void writeText(Type type, long value, ByteWriter out) {
        if (type.isTemporal() && value == RowQuery.INFINITE) {
            out.write("infinity");
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> out.write(Boolean.toString(value != 0));
            // Java 17's own spelling can have a digit too many, and a decimal column would refuse that.
            case DOUBLE -> out.write(NumberOutput.toString(Double.longBitsToDouble(value), true));
            case DATE -> out.write(LocalDate.ofEpochDay(value).toString());
            case TIMESTAMP, INSTANT -> {
                if (ValueDomain.contains(type, value)) {
                    TextFormatter.writeTimestamp(value, 'T', out);
                } else {
                    out.write(Times.timestamp(value).toString());
                }
                out.write(type.kind() == Type.Kind.INSTANT ? "Z" : "");
            }
            default -> out.write(BigDecimal.valueOf(value, type.scale()).toPlainString());
        }
    }

    void writeRow(byte[] bytes, int record, ByteWriter out) {
        writeObject(bytes, record, 0, columns.size(), out);
    }

    void writeJson(byte[] bytes, int record, int index, ByteWriter out) {
        ParquetColumn column = columns.get(index);
        Type type = column.type();
        if (RowRecord.isNull(bytes, record, index)) {
            out.write("null");
        } else if (column.trait() == Trait.STRUCT) {
            writeObject(bytes, record, index + 1, index + 1 + column.descendants(), out);
        } else if (!column.isSpelled()) {
            String quote = type.isTemporal() ? "\"" : "";
            writeText(type, RowRecord.getLong(bytes, record, index), out.write(quote));
            out.write(quote);
        } else if (type.isText() || type.kind() == Type.Kind.BYTES) {
            JsonStrings.quote(
                    bytes, RowRecord.textStart(bytes, record, index), RowRecord.textEnd(bytes, record, index), out);
        } else {
            out.write(bytes, RowRecord.textStart(bytes, record, index), RowRecord.textEnd(bytes, record, index));
        }
    }

    private void writeObject(byte[] bytes, int record, int first, int end, ByteWriter out) {
        out.writeByte('{');
        for (int index = first; index < end; index += 1 + columns.get(index).descendants()) {
            byte[] name = columns.get(index).name().getBytes(UTF_8);
            JsonStrings.quote(name, 0, name.length, index == first ? out : out.writeByte(','));
            writeJson(bytes, record, index, out.writeByte(':'));
        }
        out.writeByte('}');
    }
}
