package dev.freshet.formats.values;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values of a sample that show, or depend on, how the file spells numbers, times and bytes. */
final class SampleValues {
    private record Value(
            int slot, long line, String text, @Nullable String currency) {}

    private final ColumnSlots slots;
    private final NullWords nulls;
    private final List<Value> values = new ArrayList<>();
    /** For each slot, how many values it has, whether or not they were kept. */
    private final int[] counts;

    SampleValues(RecordBatch records, RecordLayout layout, ColumnSlots slots, NullWords nulls) {
        this.slots = slots;
        this.nulls = nulls;
        this.counts = new int[slots.count()];
        layout.forEachRow(records, (cells, record) -> {
            for (int slot = 0; slot < slots.count(); slot++) {
                collect(slot, records.line(record), cells, layout.cellOf(slot));
            }
        });
    }

    List<String> of(Predicate<Type> wanted) {
        return values.stream()
                .filter(value -> wanted.test(slots.type(value.slot())))
                .map(Value::text)
                .distinct()
                .toList();
    }

    /** The currency of most of a column's amounts. Adding those of another to them would be wrong. */
    @Nullable
    String currency(int slot) {
        Map<String, Integer> tally = new HashMap<>();
        for (Value value : values) {
            if (value.slot() == slot
                    && value.currency() != null
                    && tally.merge(value.currency(), 1, Integer::sum) * 2 > counts[slot]) {
                return value.currency();
            }
        }
        return null;
    }

    /** Null for a column of bytes that has no values to tell by. */
    @Nullable
    Boolean areHex(int slot) {
        if (slots.type(slot).kind() != Type.Kind.BYTES) {
            return false;
        }
        List<String> texts = values.stream()
                .filter(value -> value.slot() == slot)
                .map(Value::text)
                .toList();
        return texts.isEmpty() ? null : HexBytes.isShownBy(texts);
    }

    /** Stops at a column that needs a setting. Otherwise its rows would be rejected, and the file count as loaded. */
    void refuseIfMostlyAmbiguous(ValueSpellings spellings) {
        int[] ambiguous = new int[counts.length];
        for (Value value : values) {
            int slot = value.slot();
            String doubt = slots.type(slot).isVariableWidth() ? null : spellings.doubt(value.text(), slots, slot);
            if (doubt != null && ++ambiguous[slot] * 2 > counts[slot]) {
                throw new UnusableFileException("line " + value.line() + ": " + slots.name(slot) + ": " + doubt);
            }
        }
    }

    private void collect(int slot, long line, RecordCells cells, int cell) {
        Type type = slots.type(slot);
        if (!(type.isNumber() || type.isTemporal() || type.kind() == Type.Kind.BYTES) || !cells.hasValue(cell)) {
            return;
        }
        byte[] bytes = cells.bytes(cell);
        int from = cells.start(cell);
        int to = cells.end(cell);
        boolean plain = type.isTemporal()
                ? startsWithYear(bytes, from, to)
                : cells.form(cell) == RecordCells.Form.CANONICAL || (type.isNumber() && isWholeNumber(bytes, from, to));
        if (plain) {
            // A statement often leaves the currency off a zero.
            counts[slot] += to - from == 1 && bytes[from] == '0' ? 0 : 1;
            return;
        }
        String text = cells.stripped(cell);
        if (!nulls.contains(text) && !NullWords.USUAL.contains(text)) {
            counts[slot]++;
            MoneyAmount money =
                    type.isNumber() && !areDigits(bytes[from], bytes[to - 1]) ? MoneyAmount.parse(text) : null;
            values.add(
                    money == null
                            ? new Value(slot, line, text, null)
                            : new Value(slot, line, money.amount(), money.currency()));
        }
    }

    private static boolean isWholeNumber(byte[] bytes, int from, int to) {
        int at = bytes[from] == '-' ? from + 1 : from;
        while (at < to && Character.isDigit(bytes[at])) {
            at++;
        }
        return at == to;
    }

    private static boolean areDigits(byte first, byte last) {
        return Character.isDigit(first) && Character.isDigit(last);
    }

    private static boolean startsWithYear(byte[] bytes, int from, int to) {
        return to - from > 4
                && bytes[from + 4] == '-'
                && Character.isDigit(bytes[from + 1])
                && Character.isDigit(bytes[from + 2]);
    }
}
