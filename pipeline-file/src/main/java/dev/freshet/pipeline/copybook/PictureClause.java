package dev.freshet.pipeline.copybook;

import static dev.freshet.records.Messages.quote;

import dev.freshet.pipeline.copybook.Copybook.BinarySize;
import dev.freshet.records.fixed.FieldShape;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.fixed.Usage;
import dev.freshet.records.type.Type;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out a field's shape from its picture and usage. */
final class PictureClause {
    private static final Pattern REPEAT = Pattern.compile("(.)\\(([0-9]{1,7})\\)");
    private static final Pattern NUMERIC = Pattern.compile("S?(?:9*V?9*|V?P+9+|9+P+V?)");
    private static final Pattern EDITED = Pattern.compile("S?[-+$*Z9,B]*[.V]?[-+$*Z9B]*(?:CR|DB)?");

    private final CopybookEntry item;
    /** The picture with every repeat written out. */
    private final String symbols;

    private PictureClause(CopybookEntry item, String picture) {
        this.item = item;
        StringBuilder written = new StringBuilder();
        Matcher repeat = REPEAT.matcher(picture);
        while (repeat.find() && written.length() <= FixedLayout.MAX_LENGTH) {
            repeat.appendReplacement(written, "");
            written.append(repeat.group(1).repeat(Integer.parseInt(repeat.group(2))));
        }
        this.symbols = repeat.appendTail(written).toString();
    }

    static FieldShape shapeOf(CopybookEntry item, BinarySize sizes) {
        UsageClause usage = item.usage == null ? UsageClause.DISPLAY : item.usage;
        return switch (usage) {
            case FLOAT -> new FieldShape(Usage.FLOAT, Float.BYTES, 0, 0, true);
            case DOUBLE -> new FieldShape(Usage.FLOAT, Double.BYTES, 0, 0, true);
            case CHAR -> filling(Usage.NATIVE, Byte.BYTES, 0, !item.unsigned);
            case SHORT -> filling(Usage.NATIVE, Short.BYTES, 0, !item.unsigned);
            case INT -> filling(Usage.NATIVE, Integer.BYTES, 0, !item.unsigned);
            case LONG -> filling(Usage.NATIVE, Long.BYTES, 0, !item.unsigned);
            default -> {
                if (item.picture == null) {
                    throw item.mistake("it has neither a picture nor fields below it");
                }
                yield new PictureClause(item, item.picture).shape(usage, sizes);
            }
        };
    }

    private FieldShape shape(UsageClause usage, BinarySize sizes) {
        if (count("9") > 0
                && count("9P") <= Type.MAX_DECIMAL_DIGITS
                && NUMERIC.matcher(symbols).matches()) {
            return number(usage, sizes);
        } else if (symbols.matches("X{1,8}") && (usage == UsageClause.TIGHT_BINARY || usage == UsageClause.NATIVE)) {
            return filling(usage == UsageClause.NATIVE ? Usage.NATIVE : Usage.BINARY, symbols.length(), 0, false);
        } else if (usage != UsageClause.DISPLAY) {
            throw item.mistake("its usage needs a picture of up to 38 digits, such as S9(7)V99");
        } else if (symbols.matches("N+")) {
            return FieldShape.text(Usage.NATIONAL, 2 * symbols.length());
        } else if (symbols.matches("[XA9B0/]+")) {
            return FieldShape.text(Usage.TEXT, symbols.length());
        } else if (symbols.length() <= 2 * Type.MAX_DECIMAL_DIGITS && digitPlaces(symbols) > 0) {
            return edited();
        }
        throw unknown();
    }

    private FieldShape number(UsageClause usage, BinarySize sizes) {
        int digits = count("9");
        int point = symbols.indexOf('V');
        int scale = symbols.matches("S?V?P.*")
                ? count("9P")
                : count("P") > 0 ? -count("P") : point < 0 ? 0 : symbols.length() - point - 1;
        boolean signed = symbols.startsWith("S");
        int separateSign = item.separateSign && (signed || item.statesSign) ? 1 : 0;
        return switch (usage) {
            case PACKED -> new FieldShape(Usage.PACKED, digits / 2 + 1, digits, scale, signed);
            case UNSIGNED_PACKED ->
                signed
                        ? number(UsageClause.PACKED, sizes)
                        : new FieldShape(Usage.UNSIGNED_PACKED, (digits + 1) / 2, digits, scale, false);
            case BINARY -> new FieldShape(Usage.BINARY, binaryBytes(digits, sizes), digits, scale, signed);
            case TIGHT_BINARY -> filling(Usage.BINARY, fewestBytes(digits, signed), scale, signed);
            case NATIVE -> filling(Usage.NATIVE, binaryBytes(digits, sizes), scale, signed);
            default -> new FieldShape(Usage.ZONED, digits + separateSign, digits, scale, signed);
        };
    }

    /** What is no number, as 99.99.9999 or 999-9999 is, counts as text. */
    private FieldShape edited() {
        if (!symbols.matches("[-+$*Z9,.BVSCRD0/]+")) {
            throw unknown();
        }
        int width = symbols.length() - count("SV");
        if (!EDITED.matcher(symbols).matches() || symbols.matches(".*9[-+B]+9.*")) {
            return FieldShape.text(Usage.TEXT, width);
        } else if (!symbols.contains(".") && symbols.matches(".*,(?:[9Z*]{1,2}|[9Z*]{4,})[-+]?")) {
            // Its comma is no thousands separator, so the program says DECIMAL-POINT IS COMMA.
            return FieldShape.text(Usage.SPELLED, width);
        }
        int point = Math.max(symbols.indexOf('.'), symbols.indexOf('V'));
        String fraction = point < 0 ? "" : symbols.substring(point).replaceFirst("(?<=[9Z*.V])[-+]$", "");
        int digits = Math.min(digitPlaces(symbols), Type.MAX_DECIMAL_DIGITS);
        return new FieldShape(Usage.EDITED, width, digits, Math.min(digits, digitPlaces(fraction)), true);
    }

    private Copybook.Mistake unknown() {
        return item.mistake("the picture " + quote(String.valueOf(item.picture))
                + " cannot be read; write PIC X(n) with its size in bytes");
    }

    private static int digitPlaces(String edited) {
        return edited.replaceAll("[^-+$*Z9]", "").length();
    }

    private int count(String wanted) {
        return (int)
                symbols.chars().filter(symbol -> wanted.indexOf(symbol) >= 0).count();
    }

    /** A binary field that its picture does not limit. */
    private static FieldShape filling(Usage usage, int bytes, int scale, boolean signed) {
        int digits = BigInteger.TWO
                .pow(bytes * Byte.SIZE - (signed ? 1 : 0))
                .toString()
                .length();
        return new FieldShape(usage, bytes, digits, scale, signed);
    }

    private static int binaryBytes(int digits, BinarySize sizes) {
        if (digits <= 2 && sizes == BinarySize.GNUCOBOL) {
            return 1;
        }
        return digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : fewestBytes(digits, true);
    }

    private static int fewestBytes(int digits, boolean signed) {
        return (BigInteger.TEN.pow(digits).bitLength() + (signed ? 1 : 0) + Byte.SIZE - 1) / Byte.SIZE;
    }
}
