package dev.freshet.adsa.reconcile;

import dev.freshet.engine.change.reconcile.RowComparison;
import dev.freshet.records.type.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reconciliation has found.
 *
 * @param staleMembers how many of the differences are members of a dimension whose open version is not their row. No
 *     repair mends those, as the dimension would reject the change again
 * @param listed the first of the differences
 * @param leftOut what it could not compare, a sentence for each
 */
public record ReconcileFindings(
        List<String> compared,
        long differences,
        long staleMembers,
        List<Finding> listed,
        List<String> leftOut,
        List<String> notes,
        boolean repaired) {
    /** Whether source and warehouse agree now, in all that was compared. */
    public boolean leavesNoDifference() {
        return differences == 0 || (repaired && staleMembers == 0);
    }

    /** One key that is {@code missing}, {@code extra}, {@code changed} or {@code repeated}. The rest is JSON, or empty. */
    public record Finding(String table, String difference, String key, String expected, String found) {
        private static final int LONGEST_TEXT = 1_000;

        static Finding of(
                String table,
                Schema schema,
                List<String> key,
                RowComparison comparison,
                RowComparison.Difference difference) {
            byte[] expected = difference.expected();
            byte[] found = difference.found();
            boolean changed = expected != null && found != null && !difference.repeated();
            List<String> shown = expected != null && found != null && changed
                    ? comparison.differingColumns(expected, found)
                    : schema.names();
            return new Finding(
                    table,
                    changed ? "changed" : difference.repeated() ? "repeated" : found == null ? "missing" : "extra",
                    show(comparison, expected == null ? found : expected, key),
                    show(comparison, expected, shown),
                    show(comparison, found, shown));
        }

        private static String show(RowComparison comparison, byte @Nullable [] row, List<String> columns) {
            String text = row == null ? "" : comparison.show(row, columns);
            return text.codePointCount(0, text.length()) <= LONGEST_TEXT
                    ? text
                    : text.substring(0, text.offsetByCodePoints(0, LONGEST_TEXT)) + "...";
        }
    }
}
