package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a file writes numbers: with a decimal point or comma, and perhaps with thousands apart.
 *
 * <p>Most numbers can be read in one way only, and show the file's mark. {@code 1,234} and {@code 1.234} cannot, and are
 * read only where the user, or the other numbers and the column's type together, leave no doubt.
 */
public final class NumberSpelling {
    private static final char UNKNOWN = '?';
    private static final int LONGEST = 100;
    private static final int GROUP_DIGITS = 3;
    private static final Pattern WITH_POINT = grammar("\\.", ",");
    private static final Pattern WITH_COMMA = grammar(",", ".");
    private static final Pattern NEGATIVE = Pattern.compile("\\((.+)\\)|([^-]+)-|\u2212(.+)");

    private final char mark;
    private final boolean declared;
    private final byte delimiter;
    /** Whether both marks were seen, so that neither can be assumed. */
    private final boolean mixed;

    private NumberSpelling(char mark, boolean declared, byte delimiter, boolean mixed) {
        this.mark = mark;
        this.declared = declared;
        this.delimiter = delimiter;
        this.mixed = mixed;
    }

    public static NumberSpelling detect(@Nullable Character declared, byte delimiter, List<String> samples) {
        if (declared != null) {
            return new NumberSpelling(declared, true, delimiter, false);
        }
        boolean point = samples.stream().anyMatch(text -> showsMark(text, '.', ','));
        boolean comma = samples.stream().anyMatch(text -> showsMark(text, ',', '.'));
        return new NumberSpelling(point == comma ? UNKNOWN : point ? '.' : ',', false, delimiter, point && comma);
    }

    private static boolean hasMark(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == '.' || bytes[at] == ',') {
                return true;
            }
        }
        return false;
    }

    /** Whether a point is always a decimal point. */
    boolean isPointPlain() {
        return mark == '.' || (mark == UNKNOWN && delimiter == ',' && !mixed);
    }

    /** Whether the number, if it parses as it stands, means just that. */
    boolean isPlain(byte[] bytes, int from, int to) {
        return isPointPlain() || !hasMark(bytes, from, to);
    }

    /** The quick way for a file with decimal commas. False if the number needs {@link #plain}. */
    boolean rewriteDecimalComma(byte[] bytes, int from, int to, ByteWriter out) {
        if (mark != ',' || (!declared && to - from > GROUP_DIGITS && bytes[to - GROUP_DIGITS - 1] == ',')) {
            return false;
        }
        for (int at = from; at < to; at++) {
            if (bytes[at] == '.') {
                return false;
            }
            out.writeByte(bytes[at] == ',' ? '.' : bytes[at]);
        }
        return true;
    }

    /** The number as {@link TextParser} reads it. What is no number in any spelling comes back as it is. */
    public String plain(String text, Type type) {
        String withPoint = read(text, '.');
        String withComma = read(text, ',');
        if (withPoint == null && withComma == null) {
            return text;
        }
        String doubt = doubt(text, type);
        if (doubt != null) {
            throw new BadValueException(doubt);
        }
        String plain = mark == ',' || (mark == UNKNOWN && withPoint == null) ? withComma : withPoint;
        if (plain == null) {
            throw new BadValueException(Messages.quote(text) + " is not a number with the decimal mark \"" + mark
                    + (declared ? "\" that \"decimal_mark\" sets" : "\" that the file's other numbers have"));
        }
        return plain;
    }

    /** Why the number cannot be read without a setting, else null. */
    public @Nullable String doubt(String text, Type type) {
        if (declared || !hasTwoReadings(text) || isSettled(text.indexOf('.') >= 0 ? '.' : ',', type)) {
            return null;
        }
        return Messages.quote(text) + " may be " + read(text, '.') + " or " + read(text, ',')
                + "; set decimal_mark: \".\" or decimal_mark: \",\" in the source's format";
    }

    /** Whether it is clear what one separator before three digits is. */
    private boolean isSettled(char separator, Type type) {
        boolean holdsThreePlaces = !type.isExactNumber() || type.scale() >= GROUP_DIGITS;
        if (mixed) {
            return false;
        } else if (mark == separator) {
            return mark == '.' || holdsThreePlaces;
        } else if (mark != UNKNOWN) {
            return !holdsThreePlaces && (mark == '.' || delimiter != ',');
        } else if (delimiter == ',') {
            return separator == '.' || type.isInteger();
        }
        // Semicolons part the fields where the comma is taken for decimals, so they speak against the point.
        return separator == '.' && holdsThreePlaces && delimiter != ';';
    }

    private static boolean hasTwoReadings(String text) {
        int separator = Math.max(text.indexOf('.'), text.indexOf(','));
        boolean mayGroup = separator >= 0 && text.length() - separator > GROUP_DIGITS;
        return mayGroup && read(text, '.') != null && read(text, ',') != null;
    }

    private static boolean showsMark(String text, char mark, char other) {
        boolean may = text.indexOf(mark) >= 0 || text.indexOf(other) != text.lastIndexOf(other);
        return may && read(text, mark) != null && read(text, other) == null;
    }

    /** The plain number that the text is under a decimal mark, else null. */
    public static @Nullable String read(String text, char mark) {
        if (text.length() > LONGEST) {
            return null;
        }
        Matcher number = (mark == '.' ? WITH_POINT : WITH_COMMA)
                .matcher(
                        NEGATIVE.matcher(text).matches()
                                ? NEGATIVE.matcher(text).replaceFirst("-$1$2$3")
                                : text);
        if (!number.matches()) {
            return null;
        }
        String whole = number.group("whole");
        String separator = number.group("separator");
        return (separator == null ? whole : whole.replace(separator, ""))
                + number.group("rest").replace(mark, '.');
    }

    /** Groups have three digits, or two before the last three as in India. */
    private static Pattern grammar(String mark, String grouping) {
        return Pattern.compile(
                "(?=.*\\d)(?<whole>[+-]?(?:\\d*|[1-9]\\d{0,2}(?<separator>[" + grouping + " '\u2019\u2009])"
                        + "(?:(?:\\d{3}\\k<separator>)*|(?:\\d{2}\\k<separator>)*)\\d{3}))"
                        + "(?<rest>(?:" + mark + "\\d*)?(?:[eE][+-]?\\d+)?)");
    }
}
