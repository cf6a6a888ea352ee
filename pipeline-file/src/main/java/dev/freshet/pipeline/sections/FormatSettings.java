package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A source's {@code format}: how its files are written. */
final class FormatSettings {
    private static final int MOST_FOOTER_ROWS = 100;

    static final Form FORM = FixedSettings.KEYS
            .optional("syntax", Form.choice(FileFormat.Syntax.class), "By default it follows the file's extension.")
            .optional("delimiter", Form.text(), "One ASCII character, or tab; detected by default.")
            .optional("header", Form.truth(), "Whether a line names the columns; true by default.")
            .optional(
                    "encoding",
                    Form.textSuchAs("UTF-8", "UTF-16", "windows-1252", "ISO-8859-1"),
                    "Needed unless the file is UTF-8, or has a byte-order mark.")
            .optional("decimal_mark", Form.textSuchAs(".", ","), "Detected by default.")
            .optional("date_order", Form.choice(FileFormat.DateOrder.class), "How to read a date such as 02/03/2026.")
            .optional("escape", Form.textSuchAs("\\", "none"), "A backslash, as in the dumps of databases; or none.")
            .optional("quote", Form.textSuchAs("\"", "'", "none"), "What encloses a field; none if quotes are text.")
            .optional("nulls", Form.listOf(Form.textOrNull()), "Unquoted words that mean NULL in every column.")
            .optional("footer", Form.integer(), "How many rows at the end are not data, empty ones not counted.")
            .optional("time_units", TimeUnits.FORM, TimeUnits.MEANING);

    private FormatSettings() {}

    /** All but the units of times, which depend on the source's columns. */
    static FileFormat read(Setting source) {
        Setting format = source.section("format");
        FixedFormat fixed = FixedSettings.read(source).orElse(null);
        return new FileFormat(
                value(format, "syntax", syntax -> syntax.choice(FileFormat.Syntax.class)),
                value(format, "delimiter", FormatSettings::delimiter),
                format.find("header").map(Setting::truth).orElse(fixed == null),
                value(format, "encoding", FormatSettings::encoding),
                value(format, "decimal_mark", FormatSettings::decimalMark),
                value(format, "date_order", order -> order.choice(FileFormat.DateOrder.class)),
                new Dialect(
                        value(format, "escape", FormatSettings::escapes),
                        value(format, "quote", FormatSettings::quoteMark),
                        value(
                                format,
                                "nulls",
                                nulls -> nulls.items().stream()
                                        .map(Setting::spelling)
                                        .toList()),
                        value(format, "footer", footer -> footer.integer(0, MOST_FOOTER_ROWS))),
                Map.of(),
                fixed);
    }

    private static <T> @Nullable T value(Setting format, String key, Function<Setting, T> reader) {
        return format.find(key).map(reader).orElse(null);
    }

    private static boolean escapes(Setting setting) {
        if (!Set.of("\\", "none").contains(setting.text())) {
            throw setting.error("the escape is a backslash, written as '\\', or none");
        }
        return !setting.text().equals("none");
    }

    private static char quoteMark(Setting setting) {
        if (!Set.of("\"", "'", "none").contains(setting.text())) {
            throw setting.error("the quote is '\"', \"'\" or none");
        }
        return setting.text().equals("none") ? Dialect.NO_QUOTE : setting.text().charAt(0);
    }

    private static char delimiter(Setting setting) {
        String text = setting.text();
        if (text.equals("tab") || text.equals("\\t")) {
            return '\t';
        } else if (text.length() != 1 || text.charAt(0) >= 0x80 || "\"\r\n".contains(text)) {
            throw setting.error(quote(text) + " cannot be a delimiter; give one ASCII character in quotes, or tab");
        }
        return text.charAt(0);
    }

    private static char decimalMark(Setting setting) {
        if (!setting.text().equals(".") && !setting.text().equals(",")) {
            throw setting.error("the decimal mark is \".\" or \",\"");
        }
        return setting.text().charAt(0);
    }

    private static Charset encoding(Setting setting) {
        try {
            return Charset.forName(setting.text().equalsIgnoreCase("ebcdic") ? "IBM037" : setting.text());
        } catch (IllegalArgumentException e) {
            throw setting.error(
                    "no encoding " + quote(setting.text()) + "; try UTF-8, UTF-16, windows-1252, ISO-8859-1 or IBM037");
        }
    }
}
