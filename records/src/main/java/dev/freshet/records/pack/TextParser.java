package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Reads values from UTF-8 text: all that {@link TextFormatter} writes, and the spellings that mean the same
 * everywhere. Common numbers and times are read in place, with no object made.
 */
public final class TextParser {
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]{1,9})?");
    private static final int LONGEST_NUMBER = 1_000;

    private final ZoneId zone;
    private final boolean cutsNanos;

    /** A parser that places instants with no offset in {@code zone}, and reads timestamps with one on its clock. */
    public TextParser(ZoneId zone) {
        this(zone, false);
    }

    private TextParser(ZoneId zone, boolean cutsNanos) {
        this.zone = zone;
        this.cutsNanos = cutsNanos;
    }

    /** The same for what other systems export, whose clocks are often finer. Times are cut to the microsecond. */
    public static TextParser ofExports(ZoneId zone) {
        return new TextParser(zone, true);
    }

    public void append(String text, ColumnBuilder column) {
        if (column.type().isTextOrJson()) {
            column.appendString(text);
        } else {
            byte[] bytes = text.getBytes(UTF_8);
            append(bytes, 0, bytes.length, column);
        }
    }

    /** Appends the value, or throws {@link BadValueException}. Spaces around anything but text are ignored. */
    public void append(byte[] text, int start, int end, ColumnBuilder column) {
        Type type = column.type();
        if (type.isTextOrJson()) {
            column.appendBytes(text, start, end);
            return;
        }
        int from = start;
        int to = end;
        while (from < to && isBlank(text[from])) {
            from++;
        }
        while (from < to && isBlank(text[to - 1])) {
            to--;
        }
        switch (type.kind()) {
            case INT, BIGINT, DECIMAL -> appendExact(text, from, to, column);
            case DOUBLE -> appendDouble(number(text, from, to), column);
            case BOOLEAN -> column.putLong(truth(text, from, to) ? 1 : 0);
            case DATE -> column.putLong(TimeParser.date(text, from, to));
            case TIMESTAMP, INSTANT -> column.appendLong(TimeParser.time(text, from, to, type, zone, cutsNanos));
            default -> appendBase64(text, from, to, column);
        }
    }

    /** A number of any size and any number of places, or else a {@link BadValueException}. */
    public static BigDecimal number(String text) {
        byte[] bytes = text.strip().getBytes(UTF_8);
        return new BigDecimal(number(bytes, 0, bytes.length));
    }

    static BadValueException isNot(String what, byte[] text, int from, int to) {
        return new BadValueException(Messages.quote(new String(text, from, to - from, UTF_8)) + " is not " + what);
    }

    private static boolean isBlank(byte b) {
        return b == ' ' || b == '\t';
    }

    private static void appendExact(byte[] text, int from, int to, ColumnBuilder column) {
        long unscaled = QuickParser.exact(text, from, to, column.type().scale());
        if (unscaled != QuickParser.NOT_PLAIN) {
            column.appendLong(unscaled);
        } else {
            column.appendDecimal(new BigDecimal(number(text, from, to)));
        }
    }

    private static void appendDouble(String number, ColumnBuilder column) {
        double value = Double.parseDouble(number);
        if (value == 0 && new BigDecimal(number).signum() != 0) {
            throw new BadValueException(Messages.quote(number) + " is too small for a double");
        }
        column.appendDouble(value);
    }

    /** The text, once it is known to be a plain number: Java's own parsers also take "1f", "NaN" and other scripts. */
    private static String number(byte[] text, int from, int to) {
        String number = new String(text, from, to - from, UTF_8);
        if (number.length() > LONGEST_NUMBER || !NUMBER.matcher(number).matches()) {
            throw isNot("a number", text, from, to);
        }
        return number;
    }

    private static boolean truth(byte[] text, int from, int to) {
        return switch (new String(text, from, to - from, UTF_8).toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw isNot("true or false", text, from, to);
        };
    }

    private static void appendBase64(byte[] text, int from, int to, ColumnBuilder column) {
        byte[] bytes;
        try {
            bytes = Base64.getDecoder().decode(new String(text, from, to - from, UTF_8));
        } catch (IllegalArgumentException e) {
            throw isNot("Base64", text, from, to);
        }
        column.appendBytes(bytes, 0, bytes.length);
    }
}
