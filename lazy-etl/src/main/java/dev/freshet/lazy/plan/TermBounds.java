package dev.freshet.lazy.plan;

import dev.freshet.lazy.format.Format.Axis;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Terms of metadata between which a term lies, for all the rows of a record. */
record TermBounds(AstNode least, AstNode greatest) {
    /** Functions that never fall as their last argument, a time, rises. */
    private static final Set<String> RISING =
            Set.of("date_trunc", "datetrunc", "year", "epoch", "epoch_ms", "epoch_us", "epoch_ns");

    private static final Set<String> TIME_TYPES = Set.of("date", "timestamp", "datetime");

    /** Adding months is missing, since it can turn the order of two times at a month's end. */
    private static final Set<String> FIXED_INTERVALS =
            Set.of("to_days", "to_hours", "to_minutes", "to_seconds", "to_milliseconds", "to_microseconds");

    /** The scans, by alias, are those whose metadata is at hand. */
    static Optional<TermBounds> of(AstNode term, Map<String, TableScan> scans) {
        return isMetadata(term, scans) ? Optional.of(new TermBounds(term, term)) : ofRising(term, scans, true);
    }

    static boolean isMetadata(AstNode term, Map<String, TableScan> scans) {
        return ScanTerms.leaves(term).allMatch(leaf -> {
            List<String> path = leaf.names("column_names");
            TableScan scan = path.isEmpty() ? null : scans.get(path.get(0));
            return scan != null && !scan.table.dataColumns().contains(path.get(1));
        });
    }

    /** Only the outermost function may turn the time into a number. */
    private static Optional<TermBounds> ofRising(AstNode term, Map<String, TableScan> scans, boolean mayBeNumber) {
        String function = ScanTerms.functionOf(term);
        List<AstNode> arguments = term.children("arguments");
        if (term.kind().equals("COLUMN_REF")) {
            return ofAxis(term.names("column_names"), scans);
        } else if (term.kind().equals("CAST") && isPlainTime(term.child("type_expr"))) {
            return ofRising(term.child("child"), scans, false)
                    .map(inner -> new TermBounds(term.with("child", inner.least), term.with("child", inner.greatest)));
        } else if (RISING.contains(function) && (mayBeNumber || function.startsWith("date"))) {
            return throughArgument(term, arguments.size() - 1, scans);
        } else if (Set.of("+", "-").contains(function)
                && arguments.size() == 2
                && FIXED_INTERVALS.contains(
                        ScanTerms.functionOf(arguments.get(1).child("expression")))) {
            return throughArgument(term, 0, scans);
        }
        return Optional.empty();
    }

    private static boolean isPlainTime(AstNode type) {
        return TIME_TYPES.contains(DuckNames.fold(type.text("type_name")))
                && type.list("children").isEmpty();
    }

    private static Optional<TermBounds> ofAxis(List<String> path, Map<String, TableScan> scans) {
        TableScan scan = scans.get(path.get(0));
        Axis axis = scan == null ? null : scan.table.axis();
        return axis == null || !axis.column().equals(path.get(1))
                ? Optional.empty()
                : Optional.of(new TermBounds(
                        ScanTerms.column(path.get(0), axis.least()), ScanTerms.column(path.get(0), axis.greatest())));
    }

    private static Optional<TermBounds> throughArgument(AstNode call, int index, Map<String, TableScan> scans) {
        List<AstNode> arguments = call.children("arguments");
        for (int i = 0; i < arguments.size(); i++) {
            if (i != index && !isMetadata(arguments.get(i), scans)) {
                return Optional.empty();
            }
        }
        return ofRising(arguments.get(index).child("expression"), scans, false)
                .map(inner -> new TermBounds(
                        withArgument(call, index, inner.least), withArgument(call, index, inner.greatest)));
    }

    private static AstNode withArgument(AstNode call, int index, AstNode value) {
        List<AstNode> arguments = call.children("arguments");
        arguments.set(index, arguments.get(index).with("expression", value));
        return call.with("arguments", arguments);
    }
}
