package dev.freshet.experiments.scheduling;

import dev.freshet.engine.flow.FlowOutlet;
import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Tables as bags of rows in text, in which equal numbers look alike whatever their types. */
final class Tables implements FlowOutlet {
    private final Map<String, Map<String, Integer>> tables = new HashMap<>();

    /** How often each row is there. */
    Map<String, Integer> rows(String table) {
        return tables.computeIfAbsent(table, absent -> new HashMap<>());
    }

    void add(String table, List<@Nullable Object> values, int sign) {
        StringJoiner row = new StringJoiner("|");
        for (Object value : values) {
            row.add(
                    value instanceof BigDecimal number
                            ? number.stripTrailingZeros().toPlainString()
                            : "" + value);
        }
        rows(table).merge(row.toString(), sign, (count, change) -> count + change == 0 ? null : count + change);
    }

    @Override
    public void add(String table, RowPack rows) {
        for (int row = 0; row < rows.size(); row++) {
            add(table, rows.values(row), rows.sign(row));
        }
    }

    @Override
    public void reject(Reject reject) {
        throw new AssertionError(reject);
    }

    @Override
    public void complete(Moment moment) {}
}
