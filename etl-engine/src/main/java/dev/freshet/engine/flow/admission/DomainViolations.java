package dev.freshet.engine.flow.admission;

import dev.freshet.engine.expr.RowFailures;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;

/** Finds the values that their column's type does not allow. A quick check of the whole column clears most packs. */
final class DomainViolations {
    private DomainViolations() {}

    static void find(Column values, RowFailures misfits) {
        if (values.size() == 0 || values.isCheckedJson() || plainlyFits(values)) {
            return;
        }
        for (int row = 0; row < values.size(); row++) {
            try {
                check(values, row);
            } catch (BadValueException e) {
                misfits.add(row, e.reason());
            }
        }
    }

    private static boolean plainlyFits(Column values) {
        Type type = values.type();
        int rows = values.isConstant() ? 1 : values.size();
        if (type.isText()) {
            int longest = 0;
            for (int row = 0; type.kind() == Type.Kind.VARCHAR && row < rows; row++) {
                longest = Math.max(longest, values.end(row) - values.start(row));
            }
            return longest <= type.precision() && Utf8.isAscii(values.bytes(), 0, values.bytes().length);
        } else if (type.isVariableWidth() || type.kind() == Type.Kind.DOUBLE || values.mayHaveWideValues()) {
            return false;
        }
        long least = values.getLong(0);
        long most = least;
        for (int row = 1; row < rows; row++) {
            least = Math.min(least, values.getLong(row));
            most = Math.max(most, values.getLong(row));
        }
        return ValueDomain.contains(type, least) && ValueDomain.contains(type, most);
    }

    private static void check(Column values, int row) {
        if (values.isNull(row)) {
            return;
        } else if (values.type().isVariableWidth()) {
            ValueDomain.check(values.type(), values.bytes(), values.start(row), values.end(row));
        } else if (values.isWide(row)) {
            Decimals.unscaled(values.getDecimal(row), values.type());
        } else {
            ValueDomain.check(values.type(), values.getLong(row));
        }
    }
}
