package dev.freshet.formats;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Domain;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Set;

/**
 * Reads cells as values. The plain spelling is read in place; any other is first rewritten in the plain one, so that
 * {@link TextParser} alone decides what fits a type.
 */
final class ValueReader {
    /** What databases export for NULL. In a text column they are text. */
    static final Set<String> NULLS = Set.of("", "NULL", "null", "\\N");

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

    private final Layout layout;
    private final TextParser parser;
    private final boolean allUtf8;
    private final ByteWriter rewritten = new ByteWriter();

    /** A reader for cells that are known to be valid UTF-8 where {@code allUtf8} says so. */
    ValueReader(Layout layout, ZoneId zone, boolean allUtf8) {
        this.layout = layout;
        this.parser = new TextParser(zone);
        this.allUtf8 = allUtf8;
    }

    boolean isAllUtf8() {
        return allUtf8;
    }

    boolean isPointPlain() {
        return layout.numbers().isPointPlain();
    }

    /** Checks the cell and, if it is to be stored, appends it. For NULL it appends nothing, and returns false. */
    boolean read(Cells cells, int cell, ColumnBuilder column, boolean store) {
        byte[] bytes = cells.bytes(cell);
        int from = cells.start(cell);
        int to = cells.end(cell);
        Type type = column.type();
        if (from == to && (cells.form(cell) == Cells.Form.BARE || !type.isVariableWidth())) {
            return false;
        } else if (type.isText()) {
            readText(bytes, from, to, column, store);
            return true;
        }
        boolean present =
                appendPlain(bytes, from, to, cells.form(cell), column) || appendRespelled(cells, cell, column);
        if (!store) {
            column.truncate(0);
        }
        return present;
    }

    private void readText(byte[] bytes, int from, int to, ColumnBuilder column, boolean store) {
        if (!allUtf8 && !Utf8.isValid(bytes, from, to)) {
            byte[] utf8 = Windows1252.toUtf8(bytes, from, to, layout.mayBeWindows1252());
            Domain.check(column.type(), utf8, 0, utf8.length);
            readText(utf8, 0, utf8.length, column, store);
            return;
        }
        if (column.type().kind() == Type.Kind.VARCHAR
                && to - from > column.type().precision()) {
            Domain.check(column.type(), bytes, from, to);
        }
        if (store) {
            column.putBytes(bytes, from, to);
        }
    }

    private boolean appendPlain(byte[] bytes, int from, int to, Cells.Form form, ColumnBuilder column) {
        if (column.type().isNumber() && form == Cells.Form.NUMBER) {
            parser.append(bytes, from, to, column);
            return true;
        }
        try {
            if (!column.type().isNumber() || layout.numbers().isPlain(bytes, from, to)) {
                parser.append(bytes, from, to, column);
            } else if (layout.numbers().rewriteDecimalComma(bytes, from, to, rewritten.clear())) {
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

    private boolean appendRespelled(Cells cells, int cell, ColumnBuilder column) {
        String text = narrowed(cells.stripped(cell));
        if (NULLS.contains(text)) {
            return false;
        }
        Type type = column.type();
        if (type.isNumber()) {
            text = layout.numbers().plain(text, type);
        } else if (type.isTemporal()) {
            text = layout.dates().plain(text, type);
        } else if (type.kind() == Type.Kind.BOOLEAN) {
            String word = text.toLowerCase(Locale.ROOT);
            text = TRUE.contains(word) ? "true" : FALSE.contains(word) ? "false" : text;
        }
        parser.append(text, column);
        return true;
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
