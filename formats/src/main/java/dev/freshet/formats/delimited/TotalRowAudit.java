package dev.freshet.formats.delimited;

import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.SettingNeededException;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.MoneyAmount;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.formats.values.ValueSpellings;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Refuses a file that ends with a row of totals, which would load as one more row and so double every sum. */
public final class TotalRowAudit implements RecordAudit {
    /** Notes on the report may follow its totals. */
    private static final int LAST_ROWS = 6;

    private static final Pattern TOTAL = Pattern.compile(
            "(?iU)\\W*((grand|sub|report)[ -]?)?(totals?|sum|summe|gesamt\\w*|ergebnis|totaal|totale|totalt|totaux|summa"
                    + "|suma|razem|итого|всего|合計|合计|総計|总计)\\b.{0,30}|all|overall");

    /** As a spreadsheet labels the total of a group. */
    private static final Pattern SUBTOTAL = Pattern.compile("(?iU).* (total|subtotal|sum|summe|ergebnis)\\W*");

    private static final Pattern TRAILER =
            Pattern.compile("(?i)\\W*(trailer|trl|eof|(record |row )?count|records|rows)\\W*");
    private static final BigDecimal GREATEST_ROUNDING = new BigDecimal("0.001");

    /** How far, in proportion, a sum of doubles may stray. */
    private static final BigDecimal DOUBLE_ERROR = new BigDecimal("1e-12");

    /** A number with fewer digits is too often a sum by chance, as the id 3 is of 1 and 2. */
    private static final int TELLING_DIGITS = 3;

    /** A malformed row has no cells. */
    private record Row(long line, List<String> cells) {
        boolean has(Pattern label) {
            return cells.stream().anyMatch(label.asMatchPredicate());
        }
    }

    /** What some rows add up to, by slot. */
    private static final class Sums {
        final Map<Integer, BigDecimal> bySlot = new HashMap<>();
        long rows;

        void add(Map<Integer, BigDecimal> numbers) {
            rows++;
            numbers.forEach((slot, number) -> bySlot.merge(slot, number, BigDecimal::add));
        }
    }

    private final CsvLayout layout;
    private final ColumnSlots slots;
    private final ValueSpellings spellings;
    private final RecordCells cells = new RecordCells();
    /** The last comes first. */
    private List<Row> lastRows = List.of();

    public TotalRowAudit(CsvLayout layout, ColumnSlots slots, ValueSpellings spellings) {
        this.layout = layout;
        this.slots = slots;
        this.spellings = spellings;
    }

    @Override
    public void inspect(RecordBatch records) {
        RecordScanner scanner = layout.scanner();
        RecordSplitter splitter = layout.splitter();
        List<Row> rows = new ArrayList<>();
        for (int record = records.count() - 1; record >= 0 && rows.size() < LAST_ROWS; record--) {
            if (!scanner.isEmpty(records.bytes(), records.start(record), records.end(record))) {
                boolean isRow = layout.isRow(splitter, records, record, cells);
                rows.add(new Row(records.line(record), isRow ? cells.allStripped() : List.of()));
            }
        }
        lastRows =
                Stream.concat(rows.stream(), lastRows.stream()).limit(LAST_ROWS).toList();
    }

    @Override
    public void finish(Rereading file) {
        for (int index = lastRows.size() - 1; index >= 0; index--) {
            Row row = lastRows.get(index);
            if (looksLikeTotal(row) && sumsUp(row, file)) {
                int footer = index + 1;
                throw new SettingNeededException(
                        "line " + row.line() + " holds the totals of the rows above it; set footer: " + footer
                                + " in the source's format to leave it out, or footer: 0 to load it. Subtotals above it need a filter",
                        format -> format.with(format.dialect().withFooter(footer)));
            }
        }
    }

    @Override
    public boolean passesAtGlance(RecordBatch lines, boolean nearEnd) {
        if (nearEnd) {
            inspect(lines.rescan(layout.scanner(), 0, lines.count()));
        }
        return lastRows.stream().noneMatch(this::looksLikeTotal);
    }

    private boolean looksLikeTotal(Row row) {
        return row.has(TOTAL) || row.has(TRAILER) || hasOnlyNumbers(row);
    }

    /** A row of totals need have no label, but then its first field is empty, or NULL as ROLLUP leaves it. */
    private boolean hasOnlyNumbers(Row row) {
        long filled = row.cells().stream()
                .filter(cell -> !NullWords.USUAL.contains(cell))
                .count();
        return filled > 0
                && NullWords.USUAL.contains(row.cells().get(0))
                && numbers(row).size() == filled;
    }

    /** Rows above it with such a label may be subtotals, or data such as a shop called Total, so both are tried. */
    private boolean sumsUp(Row total, Rereading file) {
        if (numbers(total).isEmpty()) {
            return false;
        }
        Sums all = new Sums();
        Sums unlabelled = new Sums();
        file.forEach(records -> layout.forEachRow(records, (split, record) -> {
            Row row = new Row(records.line(record), split.allStripped());
            if (row.line() < total.line()) {
                Map<Integer, BigDecimal> numbers = numbers(row);
                all.add(numbers);
                if (!row.has(TOTAL) && !row.has(SUBTOTAL)) {
                    unlabelled.add(numbers);
                }
            }
        }));
        return states(total, unlabelled) || states(total, all);
    }

    /** Whether most of its numbers are these sums, or one that is no coincidence. Others may be averages or counts. */
    private boolean states(Row total, Sums sums) {
        Map<Integer, BigDecimal> stated = numbers(total);
        long rows = sums.rows;
        List<BigDecimal> matching = stated.entrySet().stream()
                .filter(number -> agree(number.getValue(), sums.bySlot.get(number.getKey()), rows)
                        || (total.has(TRAILER) && number.getValue().compareTo(BigDecimal.valueOf(rows)) == 0))
                .map(Map.Entry::getValue)
                .toList();
        if (hasOnlyNumbers(total)) {
            // With no label to go by, one sum of two rows is too likely a coincidence.
            return matching.size() == stated.size() && rows > 1 && rows + matching.size() > 3;
        }
        return matching.size() * 2 > stated.size()
                || (rows > 1 && matching.stream().anyMatch(TotalRowAudit::isTelling));
    }

    /** The zeros of a round code such as 300 do not count. */
    private static boolean isTelling(BigDecimal sum) {
        return (sum.scale() > 0 ? sum : sum.stripTrailingZeros()).precision() >= TELLING_DIGITS;
    }

    /** A report rounds each row and the total apart. */
    private static boolean agree(BigDecimal stated, @Nullable BigDecimal sum, long rows) {
        BigDecimal slack = stated.scale() <= 0
                ? BigDecimal.ZERO
                : stated.ulp()
                        .multiply(BigDecimal.valueOf(rows))
                        .min(stated.abs().multiply(GREATEST_ROUNDING))
                        .max(stated.abs().multiply(DOUBLE_ERROR));
        return sum != null && stated.subtract(sum).abs().compareTo(slack) <= 0;
    }

    /** By slot, those of a row's values that are numbers in columns of numbers. */
    private Map<Integer, BigDecimal> numbers(Row row) {
        Map<Integer, BigDecimal> numbers = new HashMap<>();
        for (int slot = 0; slot < slots.columns(); slot++) {
            int cell = layout.cellOf(slot);
            if (slots.type(slot).isNumber() && cell >= 0 && cell < row.cells().size()) {
                BigDecimal number = number(row.cells().get(cell), slots.type(slot));
                if (number != null) {
                    numbers.put(slot, number);
                }
            }
        }
        return numbers;
    }

    private @Nullable BigDecimal number(String text, Type type) {
        try {
            BigDecimal number = TextParser.number(spellings.numbers().plain(MoneyAmount.amountOf(text), type));
            // Adding a number with a huge exponent to another would take for ever.
            return Math.abs(number.scale()) <= Type.MAX_DECIMAL_DIGITS ? number : null;
        } catch (BadValueException noNumber) {
            return null;
        }
    }
}
