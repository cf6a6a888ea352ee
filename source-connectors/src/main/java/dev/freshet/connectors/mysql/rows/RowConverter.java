package dev.freshet.connectors.mysql.rows;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.schema.TableColumn.Kind;
import dev.freshet.connectors.mysql.server.TextDecoder;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns row images into a source's changes. A value that does not fit its type rejects its row. */
public final class RowConverter {
    private static final byte[] ZERO_DATE = "0000-00-00".getBytes(US_ASCII);
    private static final int LONGEST_SHOWN_BYTES = 1_000;

    private final SourceTable table;
    private final Schema schema;
    private final boolean[] inKey;
    private final @Nullable TextDecoder[] decoders;
    private final TextParser parser;
    private final ByteWriter scratch = new ByteWriter();

    public RowConverter(SourceTable table, ZoneId zone) {
        this.table = table;
        this.schema = table.source().schema();
        this.inKey = new boolean[schema.size()];
        this.decoders = table.columns().stream()
                .map(column -> table.decoders().get(column.charset()))
                .toArray(TextDecoder[]::new);
        this.parser = new TextParser(zone);
        table.source().key().forEach(column -> inKey[schema.indexOf(column)] = true);
    }

    public void add(RowImage row, Op op, long sourceMicros, ChangesBuilder changes) {
        Optional<String> fault = tryToAdd(row, op, sourceMicros, changes);
        if (fault.isPresent()) {
            refuse(row, fault.get(), changes);
        }
    }

    /**
     * Adds the row, or returns why it does not fit. A delete keeps only its key: its other values are those of before, and
     * would date it wrongly.
     */
    public Optional<String> tryToAdd(RowImage row, Op op, long sourceMicros, ChangesBuilder changes) {
        if (row.sizeInBytes() > Limits.MAX_ROW_BYTES && op != Op.DELETE) {
            return Optional.of("the row is over the limit of " + Limits.MAX_ROW_BYTES + " bytes");
        }
        for (int column = 0; column < inKey.length; column++) {
            try {
                if (op == Op.DELETE && !inKey[column]) {
                    changes.column(column).appendNull();
                } else {
                    append(row, column, changes.column(column));
                }
            } catch (BadValueException e) {
                changes.abandonRow();
                return Optional.of(schema.field(column).name() + ": " + e.reason());
            }
        }
        changes.endRow(op, sourceMicros, ChangesBuilder.UNKNOWN);
        return Optional.empty();
    }

    public void refuse(RowImage row, String reason, ChangesBuilder changes) {
        StringJoiner text = new StringJoiner(", ");
        for (int column = 0; column < inKey.length; column++) {
            int shown = Math.min(row.to(column) - row.from(column), LONGEST_SHOWN_BYTES);
            text.add(schema.field(column).name() + "="
                    + (row.isNull(column) ? "NULL" : new String(row.array(), row.from(column), shown, UTF_8)));
        }
        changes.refuseRow(new UnreadableRow(0, reason, text.toString()));
    }

    private void append(RowImage row, int index, ColumnBuilder out) {
        TableColumn column = table.columns().get(index);
        TextDecoder decoder = decoders[index];
        byte[] bytes = row.array();
        int from = row.from(index);
        int to = row.to(index);
        if (row.isNull(index) || (out.type().isTemporal() && isZeroDate(bytes, from, to))) {
            if (!schema.field(index).nullable()) {
                throw new BadValueException("a value is required");
            }
            out.appendNull();
        } else if (column.kind() == Kind.ENUM || column.kind() == Kind.SET) {
            put(
                    scratch.clear()
                            .write(labels(
                                    column, Long.parseUnsignedLong(new String(bytes, from, to - from, US_ASCII)))),
                    out);
        } else if (column.kind() == Kind.TIMESTAMP && out.type().isTemporal()) {
            put(scratch.clear().write(bytes, from, to).writeByte('Z'), out);
        } else if (decoder != null) {
            decoder.decode(bytes, from, to, scratch.clear());
            put(scratch, out);
        } else {
            put(bytes, from, to, out);
        }
    }

    private void put(ByteWriter value, ColumnBuilder out) {
        put(value.array(), 0, value.size(), out);
    }

    private void put(byte[] bytes, int from, int to, ColumnBuilder out) {
        if (out.type().isVariableWidth()) {
            out.appendBytes(bytes, from, to);
        } else {
            parser.append(bytes, from, to, out);
        }
    }

    private static boolean isZeroDate(byte[] bytes, int from, int to) {
        return Arrays.equals(bytes, from, Math.min(to, from + ZERO_DATE.length), ZERO_DATE, 0, ZERO_DATE.length);
    }

    private static String labels(TableColumn column, long number) {
        List<String> labels = column.labels();
        boolean isSet = column.kind() == Kind.SET;
        if ((isSet ? Long.SIZE - Long.numberOfLeadingZeros(number) : number) > labels.size()) {
            throw new BadValueException("the table has no label for " + Long.toUnsignedString(number));
        } else if (!isSet) {
            return number == 0 ? "" : labels.get((int) number - 1);
        }
        return IntStream.range(0, labels.size())
                .filter(bit -> (number >>> bit & 1) != 0)
                .mapToObj(labels::get)
                .collect(joining(","));
    }
}
