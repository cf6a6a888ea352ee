package dev.freshet.formats.fixed;

import static java.nio.charset.StandardCharsets.UTF_16BE;

import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordCells.Form;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.fixed.FieldShape;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedFormat.BadNumbers;
import dev.freshet.records.fixed.Usage;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/** Spells a fixed-width field as a cell, so that it is held to its column's type as any other is. */
final class FieldReader {
    private final CodePage codePage;
    private final CobolNumbers numbers;
    private final BadNumbers badNumbers;

    FieldReader(FixedFormat format, CodePage codePage) {
        this.codePage = codePage;
        this.numbers = new CobolNumbers(format, codePage);
        this.badNumbers = format.badNumbers();
    }

    /** Sets the cell, or leaves it NULL. */
    void read(FixedField field, Type type, byte[] bytes, int from, int to, RecordCells cells, int cell) {
        ByteWriter out = cells.buffer();
        int start = out.size();
        if (type.kind() == Type.Kind.BYTES && field.shape().usage() != Usage.SPELLED) {
            out.write(Base64.getEncoder().encode(Arrays.copyOfRange(bytes, from, to)));
            cells.setBuffered(cell, start, Form.CANONICAL);
        } else if (!field.shape().usage().isText()) {
            if (writeNumber(field, type, bytes, from, to, out)) {
                cells.setBuffered(cell, start, type.isNumber() ? Form.CANONICAL : Form.BARE);
            }
        } else if (writeText(field, bytes, from, to, out)) {
            cells.setBuffered(cell, start, field.shape().usage() == Usage.SPELLED ? Form.BARE : Form.QUOTED);
        }
    }

    /** How many elements a counter says that a table has, or -1 if it cannot have as many. A blank says none. */
    int count(FixedField counter, byte[] bytes, int from, int to, int most) {
        return switch (numbers.read(counter.shape(), bytes, from, to)) {
            case NUMBER -> numbers.asCount(most);
            case BLANK -> 0;
            case MALFORMED -> -1;
        };
    }

    private boolean writeNumber(FixedField field, Type type, byte[] bytes, int from, int to, ByteWriter out) {
        FieldShape shape = field.shape();
        CobolNumbers.Reading reading = numbers.read(shape, bytes, from, to);
        if (reading == CobolNumbers.Reading.MALFORMED && !field.overlaid() && badNumbers == BadNumbers.REJECT) {
            throw new BadValueException(show(shape, bytes, from, to) + " is no "
                    + shape.usage().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " number");
        }
        boolean blankIsZero = reading == CobolNumbers.Reading.BLANK
                && badNumbers == BadNumbers.COBRIX
                && shape.usage() == Usage.ZONED
                && shape.scale() > 0
                && !isHighValues(bytes, from, to);
        if ((reading != CobolNumbers.Reading.NUMBER && !blankIsZero)
                || (field.overlaid() && numbers.significantDigits() > shape.digits())
                || (type.isTemporal() && numbers.significantDigits() == 0)) {
            return false;
        }
        numbers.write(type.isText() ? shape.digits() : 0, out);
        return true;
    }

    private boolean writeText(FixedField field, byte[] bytes, int from, int to, ByteWriter out) {
        int start = out.size();
        try {
            if (field.shape().usage() == Usage.NATIONAL) {
                out.write(CodePage.strictly(UTF_16BE, bytes, from, to));
            } else if (isHighValues(bytes, from, to)
                    && to - from == field.shape().width()) {
                return false;
            } else if (field.overlaid() && holdsControls(bytes, from, to)) {
                writeLegible(bytes, from, to, out);
            } else {
                codePage.decode(bytes, from, textEnd(field, bytes, from, to), out);
            }
        } catch (BadValueException e) {
            if (field.overlaid()) {
                return false;
            }
            throw e;
        }
        int end = out.size();
        while (end > start && out.array()[end - 1] == ' ') {
            end--;
        }
        out.truncate(end);
        return !field.overlaid() || Utf8.isValid(out.array(), start, end);
    }

    /** Plain text ends at a zero byte, as in C. */
    private static int textEnd(FixedField field, byte[] bytes, int from, int to) {
        return field.shape().usage() == Usage.SPELLED ? ByteSearch.indexOf(bytes, from, to, (byte) 0) : to;
    }

    private boolean holdsControls(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] != 0 && Character.isISOControl(codePage.character(bytes[at]))) {
                return true;
            }
        }
        return false;
    }

    /** Bytes that belong to another field's number, as a dump shows them. */
    private void writeLegible(byte[] bytes, int from, int to, ByteWriter out) {
        for (int at = from; at < to; at++) {
            char character = codePage.character(bytes[at]);
            out.writeByte(character > ' ' && character <= '~' ? character : ' ');
        }
    }

    private static boolean isHighValues(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && bytes[at] == -1) {
            at++;
        }
        return at == to;
    }

    private String show(FieldShape shape, byte[] bytes, int from, int to) {
        if (shape.usage().isBinary()) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes, from, to) + "'";
        }
        StringBuilder text = new StringBuilder();
        for (int at = from; at < to; at++) {
            text.append(codePage.character(bytes[at]));
        }
        return Messages.quote(text.toString());
    }
}
