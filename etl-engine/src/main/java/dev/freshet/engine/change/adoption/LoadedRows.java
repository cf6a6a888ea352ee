package dev.freshet.engine.change.adoption;

import dev.freshet.engine.change.backfill.RowKeys;
import dev.freshet.engine.state.State;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The rows of a {@link FactTable} as a multiset, from which the source's rows are taken away as they are read again. What
 * finds no match has not been loaded.
 *
 * <p>A column that was added later is NULL in the table's older rows, though the source has values for them. So a row that
 * has no equal may still match one that differs from it only by NULLs.
 */
public final class LoadedRows {
    /** Some rows of the source look the same in the table and are not, and it holds only some of them. */
    public static final class Ambiguous extends Exception {
        private static final long serialVersionUID = 1;
    }

    /**
     * What is known of the rows with the same values in the table.
     *
     * @param unmatched how many the table has that have not been read again; negative once the source has had more
     * @param unheld a digest of the other values in the last that was read, or empty
     * @param mixed whether those that were read differ in their other values
     */
    private record Tally(long unmatched, byte[] unheld, boolean mixed) {
        static final Tally NONE = new Tally(0, new byte[0], false);

        static Tally read(byte[] bytes) {
            ByteReader in = new ByteReader(bytes);
            return new Tally(in.readLong(), in.readSized(), in.readBoolean());
        }

        byte[] bytes() {
            return new ByteWriter()
                    .writeLong(unmatched)
                    .writeSized(unheld)
                    .writeBoolean(mixed)
                    .toByteArray();
        }
    }

    private static final int MAX_NULL_PATTERNS = 256;

    /** The sets of columns that are NULL together in some row of the table. Its first rows, the oldest, decide. */
    private final Set<Set<String>> nullPatterns = new LinkedHashSet<>();

    private final FactTable facts;
    private final SourceSpec source;
    private final List<String> held;
    private final ZoneId zone;
    private final State tallies;

    /** {@code tallies} is an empty state. */
    public LoadedRows(FactTable facts, SourceSpec source, ZoneId zone, State tallies) {
        this.facts = facts;
        this.source = source;
        this.held = List.copyOf(facts.columns().keySet());
        this.zone = zone;
        this.tallies = tallies;
    }

    /** Takes rows of the table. */
    public void add(RowPack rows) {
        RowKeys values = new RowKeys(RowTracer.renamed(rows, facts.columns(), source.schema(), zone), held);
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = digest(values.of(row));
            Tally tally = tallyOf(key);
            tallies.put(key, new Tally(tally.unmatched() + 1, tally.unheld(), false).bytes());
            noteNulls(rows, row);
        }
    }

    /** Takes rows of the source, and returns the places of those that have not been loaded. */
    public int[] missingAmong(RowPack rows) throws Ambiguous {
        RowKeys values = new RowKeys(rows, held);
        RowKeys others = new RowKeys(rows, facts.unheld());
        IntStream.Builder missing = IntStream.builder();
        for (int row = 0; row < rows.size(); row++) {
            if (!match(digest(values.of(row)), digest(others.of(row)))) {
                missing.add(row);
            }
        }
        int[] places = missing.build().toArray();
        for (Set<String> nulls : nullPatterns) {
            places = places.length == 0 ? places : missingWithout(nulls, rows, places);
        }
        return places;
    }

    private void noteNulls(RowPack rows, int row) {
        Set<String> nulls = facts.columns().entrySet().stream()
                .filter(names -> rows.column(names.getValue()).isNull(row))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        if (!nulls.isEmpty() && nullPatterns.size() < MAX_NULL_PATTERNS) {
            nullPatterns.add(nulls);
        }
    }

    /** Of the rows at these places, those that find no match with NULL in these columns either. */
    private int[] missingWithout(Set<String> nulls, RowPack rows, int[] places) {
        Map<String, String> others = held.stream()
                .filter(name -> !nulls.contains(name))
                .collect(Collectors.toMap(name -> name, name -> name));
        RowKeys values = new RowKeys(RowTracer.renamed(rows, others, source.schema(), zone), held);
        IntStream.Builder missing = IntStream.builder();
        for (int row : places) {
            byte[] key = digest(values.of(row));
            Tally tally = tallyOf(key);
            if (tally.unmatched() > 0) {
                tallies.put(key, new Tally(tally.unmatched() - 1, tally.unheld(), tally.mixed()).bytes());
            } else {
                missing.add(row);
            }
        }
        return missing.build().toArray();
    }

    private boolean match(byte[] key, byte[] unheld) throws Ambiguous {
        byte[] stored = tallies.get(key);
        if (stored == null) {
            return false;
        }
        Tally before = Tally.read(stored);
        boolean differs = before.unheld().length > 0 && !Arrays.equals(before.unheld(), unheld);
        Tally after = new Tally(before.unmatched() - 1, unheld, before.mixed() || differs);
        if (after.mixed() && after.unmatched() < 0) {
            throw new Ambiguous();
        }
        tallies.put(key, after.bytes());
        return after.unmatched() >= 0;
    }

    private Tally tallyOf(byte[] key) {
        byte[] stored = tallies.get(key);
        return stored == null ? Tally.NONE : Tally.read(stored);
    }

    private static byte[] digest(byte[] values) {
        return Digest.sha256().digest(values);
    }
}
