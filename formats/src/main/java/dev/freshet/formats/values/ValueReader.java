package dev.freshet.formats.values;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads one column's cells as values. The plain spelling is read in place; any other is first rewritten in the plain one, so that
 * {@link TextParser} alone decides what fits a type.
 */
public final class ValueReader {
    /** How a spreadsheet shows a long number, such as a barcode. Its last digits are gone. R writes 1e+05 for exactly that. */
    private static final Pattern SCIENTIFIC = Pattern.compile("\\d(?:[.,](\\d+))?(?:E|e(?!\\+0+\\d$))\\+(\\d{2,3})");

    /** Mostly what spreadsheets write in other languages. */
    private static final Set<String> TRUE = Set.of(
            "on",
            "1.0",
            "wahr",
            "ja",
            "vrai",
            "oui",
            "verdadero",
            "verdadeiro",
            "vero",
            "waar",
            "sí",
            "sì",
            "si",
            "sim");

    private static final Set<String> FALSE =
            Set.of("off", "0.0", "falsch", "nein", "faux", "non", "falso", "onwaar", "nee", "não");

    private final ValueSpellings spellings;
    private final ValueSpellings.Notation notation;
    private final boolean key;
    private final TextParser parser;
    private final boolean allUtf8;
    private final ByteWriter rewritten = new ByteWriter();

    /** A reader for cells that are known to be valid UTF-8 where {@code allUtf8} says so. */
    public ValueReader(ValueSpellings spellings, ColumnSlots slots, int slot, ZoneId zone, boolean allUtf8) {
        this.spellings = spellings;
        this.notation = spellings.notations().get(slot);
        this.key = slots.isKey(slot);
        this.parser = TextParser.ofExports(zone);
        this.allUtf8 = allUtf8;
    }

    /** Whether some values need a closer look though they seem plain. */
    boolean hasExceptions() {
        return key || !spellings.nulls().isEmpty();
    }

    /** Whether a value that seems plain needs {@link #read} all the same. */
    boolean isException(byte[] bytes, int from, int to) {
        return (key && mayBeScientific(bytes, from, to)) || spellings.nulls().contains(bytes, from, to);
    }

    boolean isAllUtf8() {
        return allUtf8;
    }

    boolean isPointPlain() {
        return spellings.numbers().isPointPlain();
    }

    /** Checks the cell and, if it is to be stored, appends it. For NULL it appends nothing, and returns false. */
    public boolean read(RecordCells cells, int cell, ColumnBuilder column, boolean store) {
        if (cells.form(cell) == RecordCells.Form.LONG) {
            if (store) {
                column.putLong(cells.getLong(cell));
            }
            return true;
        }
        byte[] bytes = cells.bytes(cell);
        int from = cells.start(cell);
        int to = cells.end(cell);
        Type type = column.type();
        RecordCells.Form form = cells.form(cell);
        boolean mayBeNull = form != RecordCells.Form.QUOTED || !type.isVariableWidth();
        if (mayBeNull && (from == to || spellings.nulls().contains(bytes, from, to))) {
            return false;
        } else if (from == to && spellings.nulls().contains(bytes, from, to)) {
            // The empty word can be written only in quotes.
            return false;
        } else if (key
                && form != RecordCells.Form.CANONICAL
                && form != RecordCells.Form.STORED_JSON
                && mayBeScientific(bytes, from, to)) {
            refuseIfCutShort(cells.stripped(cell));
        }
        if (type.isText()) {
            readText(bytes, from, to, column, store);
            return true;
        }
        boolean hex = type.kind() == Type.Kind.BYTES && isHex(cells, cell);
        boolean present =
                (!hex && appendPlain(bytes, from, to, form, column)) || appendRespelled(cells, cell, hex, column);
        if (!store) {
            column.truncate(0);
        }
        return present;
    }

    private boolean isHex(RecordCells cells, int cell) {
        Boolean shown = notation.hex();
        return shown != null ? shown : HexBytes.isShownBy(List.of(cells.stripped(cell)));
    }

    private void readText(byte[] bytes, int from, int to, ColumnBuilder column, boolean store) {
        if (!allUtf8 && !Utf8.isValid(bytes, from, to)) {
            throw new BadValueException(Messages.quote(Utf8.show(bytes, from, to))
                    + " is not valid in the file's encoding; mend it, or " + EncodingAudit.REMEDY);
        }
        if (column.type().kind() == Type.Kind.VARCHAR
                && to - from > column.type().precision()) {
            ValueDomain.check(column.type(), bytes, from, to);
        }
        if (store) {
            column.putBytes(bytes, from, to);
        }
    }

    private boolean appendPlain(byte[] bytes, int from, int to, RecordCells.Form form, ColumnBuilder column) {
        if (form == RecordCells.Form.STORED_JSON) {
            column.putStoredJson(bytes, from, to);
            return true;
        } else if (form == RecordCells.Form.CANONICAL && column.type().kind() == Type.Kind.JSON) {
            column.appendParsedJson(bytes, from, to);
            return true;
        } else if (form == RecordCells.Form.CANONICAL
                && !column.type().isTemporal()
                && column.type().kind() != Type.Kind.BOOLEAN) {
            parser.append(bytes, from, to, column);
            return true;
        } else if (form == RecordCells.Form.CANONICAL && notation.timeUnit() != null && isDigits(bytes, from, to)) {
            EpochCounts.append(new String(bytes, from, to - from, US_ASCII), notation.timeUnit(), column);
            return true;
        }
        try {
            if (!column.type().isNumber() || spellings.numbers().isPlain(bytes, from, to)) {
                parser.append(bytes, from, to, column);
            } else if (spellings.numbers().rewriteDecimalComma(bytes, from, to, rewritten.clear())) {
                parser.append(rewritten.array(), 0, rewritten.size(), column);
            } else {
                return false;
            }
            return true;
        } catch (BadValueException e) {
            // Either it is spelled another way, or the second attempt says what is wrong with it.
            return false;
        }
    }

    private boolean appendRespelled(RecordCells cells, int cell, boolean hex, ColumnBuilder column) {
        String text = narrowed(cells.stripped(cell));
        if (NullWords.USUAL.contains(text) || spellings.nulls().contains(text)) {
            return false;
        }
        Type type = column.type();
        ChronoUnit unit = notation.timeUnit();
        if (unit != null && EpochCounts.isCount(text)) {
            EpochCounts.append(text, unit, column);
            return true;
        } else if (hex || (type.kind() == Type.Kind.BYTES && HexBytes.isMarked(text))) {
            byte[] bytes = HexBytes.parse(text);
            column.appendBytes(bytes, 0, bytes.length);
            return true;
        } else if (type.isNumber()) {
            text = spellings.numbers().plain(withoutCurrency(text), type);
        } else if (type.isTemporal()) {
            text = spellings.dates().plain(text, type);
        } else if (type.kind() == Type.Kind.BOOLEAN) {
            String word = text.toLowerCase(Locale.ROOT);
            text = TRUE.contains(word) ? "true" : FALSE.contains(word) ? "false" : text;
        }
        parser.append(text, column);
        return true;
    }

    private String withoutCurrency(String text) {
        MoneyAmount money = MoneyAmount.parse(text);
        if (money != null && !money.currency().equals(notation.currency())) {
            throw new BadValueException(Messages.quote(text) + " is in a currency that most of the column's amounts are"
                    + " not in; to keep it, read the column as text");
        }
        return money == null ? text : money.amount();
    }

    private static boolean isDigits(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to && Character.isDigit(bytes[at])) {
            at++;
        }
        return at == to;
    }

    private static boolean mayBeScientific(byte[] bytes, int from, int to) {
        return to - from > "E+12".length() && (bytes[to - "+12".length()] == '+' || bytes[to - "+012".length()] == '+');
    }

    /** Keys that differed only in the lost digits would replace each other. */
    private static void refuseIfCutShort(String key) {
        Matcher number = SCIENTIFIC.matcher(key);
        if (number.matches()
                && Objects.requireNonNullElse(number.group(1), "").length() < Integer.parseInt(number.group(2))) {
            throw new BadValueException(Messages.quote(key)
                    + " is a key whose last digits a spreadsheet has dropped; export the column as text");
        }
    }

    /** The full-width digits and signs of East Asian keyboards, as ASCII. NFKC would also make 10² into 102. */
    private static String narrowed(String text) {
        char[] characters = text.toCharArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] >= '！' && characters[i] <= '～') {
                characters[i] = (char) (characters[i] - '！' + '!');
            }
        }
        return new String(characters);
    }
}
