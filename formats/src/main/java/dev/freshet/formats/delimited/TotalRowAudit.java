package dev.freshet.formats.delimited;

import dev.freshet.formats.input.Audit;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.Records;
import dev.freshet.formats.input.SettingNeededException;
import dev.freshet.formats.values.Cells;
import dev.freshet.formats.values.Money;
import dev.freshet.formats.values.Slots;
import dev.freshet.formats.values.Spellings;
import dev.freshet.formats.values.Splitter;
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
public final class TotalRowAudit implements Audit {
    /** Notes on the report may follow its totals. */
    private static final int LAST_ROWS = 6;

    private static final Pattern TOTAL = Pattern.compile(
            "(?iU)\\W*((grand|sub|report)[ -]?)?(totals?|sum|summe|gesamt\\w*|ergebnis|totaal|totale|totalt|totaux|summa"
                    + "|suma|razem|итого|всего|合計|合计|総計|总计)\\b.{0,30}");
    private static final Pattern TRAILER =
            Pattern.compile("(?i)\\W*(trailer|trl|eof|(record |row )?count|records|rows)\\W*");
    private static final BigDecimal GREATEST_ROUNDING = new BigDecimal("0.001");

    /** A malformed row has no cells. */
    private record Row(long line, List<String> cells) {
        boolean has(Pattern label) {
            return cells.stream().anyMatch(label.asMatchPredicate());
        }
    }

    private final CsvLayout layout;
    private final Slots slots;
    private final Spellings spellings;
    private final Cells cells = new Cells();
    /** The last comes first. */
    private List<Row> lastRows = List.of();

    public TotalRowAudit(CsvLayout layout, Slots slots, Spellings spellings) {
        this.layout = layout;
        this.slots = slots;
        this.spellings = spellings;
    }

    @Override
    public void inspect(Records records) {
        RecordScanner scanner = layout.scanner();
        Splitter splitter = layout.splitter();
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
            if ((row.has(TOTAL) || row.has(TRAILER) || hasOnlyNumbers(row)) && sumsUp(row, file)) {
                int footer = index + 1;
                throw new SettingNeededException(
                        "line " + row.line() + " holds the totals of the rows above it; set footer: " + footer
                                + " in the source's format to leave it out, or footer: 0 to load it",
                        format -> format.with(format.dialect().withFooter(footer)));
            }
        }
    }

    /** A row of totals need have no label, but then it has nothing in its first field. */
    private boolean hasOnlyNumbers(Row row) {
        long filled = row.cells().stream().filter(cell -> !cell.isEmpty()).count();
        return filled > 0 && row.cells().get(0).isEmpty() && numbers(row).size() == filled;
    }

    /** Whether most of its numbers are sums. Others may be averages, and one may be a sum by chance, as 3 is of 1 and 2. */
    private boolean sumsUp(Row total, Rereading file) {
        Map<Integer, BigDecimal> stated = numbers(total);
        if (stated.isEmpty()) {
            return false;
        }
        Map<Integer, BigDecimal> sums = new HashMap<>();
        long[] above = {0};
        file.forEach(records -> layout.forEachRow(records, (split, record) -> {
            Row row = new Row(records.line(record), split.allStripped());
            // Subtotals are not added again.
            if (row.line() < total.line() && !row.has(TOTAL)) {
                above[0]++;
                numbers(row).forEach((slot, number) -> sums.merge(slot, number, BigDecimal::add));
            }
        }));
        long rows = above[0];
        long matching = stated.entrySet().stream()
                .filter(number -> agree(number.getValue(), sums.get(number.getKey()), rows)
                        || (total.has(TRAILER) && number.getValue().compareTo(BigDecimal.valueOf(rows)) == 0))
                .count();
        if (hasOnlyNumbers(total)) {
            // With no label to go by, one sum of two rows is too likely a coincidence.
            return matching == stated.size() && rows > 1 && rows + matching > 3;
        }
        return matching * 2 > stated.size();
    }

    /** A report rounds each row and the total apart. */
    private static boolean agree(BigDecimal stated, @Nullable BigDecimal sum, long rows) {
        BigDecimal slack = stated.scale() <= 0
                ? BigDecimal.ZERO
                : stated.ulp()
                        .multiply(BigDecimal.valueOf(rows))
                        .min(stated.abs().multiply(GREATEST_ROUNDING));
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
            BigDecimal number = TextParser.number(spellings.numbers().plain(Money.amountOf(text), type));
            // Adding a number with a huge exponent to another would take for ever.
            return Math.abs(number.scale()) <= Type.MAX_DECIMAL_DIGITS ? number : null;
        } catch (BadValueException noNumber) {
            return null;
        }
    }
}
