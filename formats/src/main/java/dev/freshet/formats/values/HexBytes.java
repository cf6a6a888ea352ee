package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Bytes as databases print them: {@code 0x1F}, {@code \x1f}, {@code X'1F'}, or the digits alone. */
public final class HexBytes {
    private static final Pattern MARKED = Pattern.compile("(?:0[xX]|\\\\x)(\\p{XDigit}*)|[xX]'(\\p{XDigit}*)'");
    private static final Pattern BARE = Pattern.compile("[0-9A-F]+|[0-9a-f]+");
    /** Base64 of this many characters is as good as never made of hexadecimal digits alone. */
    private static final int TELLING_DIGITS = 16;

    private HexBytes() {}

    static boolean isMarked(String text) {
        return MARKED.matcher(text).matches() && digits(text).length() % 2 == 0;
    }

    /** Whether a column's values are hexadecimal. Most such values are valid Base64 too, so one alone cannot tell. */
    static boolean isShownBy(List<String> values) {
        if (values.stream().filter(HexBytes::isMarked).count() * 2 > values.size()) {
            return true;
        }
        String all = String.join("", values);
        return all.length() >= TELLING_DIGITS
                && BARE.matcher(all).matches()
                && all.chars().anyMatch(Character::isDigit)
                // That is how Base64 spells zero bytes.
                && !all.contains("AAAAA")
                && values.stream().allMatch(value -> value.length() % 2 == 0);
    }

    /** For a value that comes with no others to go by: respells it in Base64 if it alone shows itself to be hexadecimal. */
    public static void respellIfShown(RecordCells cells, int cell) {
        String text = cells.stripped(cell);
        if (isShownBy(List.of(text))) {
            cells.setText(cell, Base64.getEncoder().encodeToString(parse(text)), RecordCells.Form.QUOTED);
        }
    }

    static byte[] parse(String text) {
        try {
            return HexFormat.of().parseHex(digits(text));
        } catch (IllegalArgumentException e) {
            throw new BadValueException(Messages.quote(text) + " is not hexadecimal, as the column's other values are");
        }
    }

    private static String digits(String text) {
        Matcher marked = MARKED.matcher(text);
        return marked.matches() ? marked.replaceFirst("$1$2") : text;
    }
}
