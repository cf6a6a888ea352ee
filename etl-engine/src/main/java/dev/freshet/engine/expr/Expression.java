package dev.freshet.engine.expr;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.typed.CanonicalSql;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.engine.expr.vector.PackTooLargeException;
import dev.freshet.engine.expr.vector.RowSelection;
import dev.freshet.pipeline.Quotients;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A checked SQL expression over the columns of a schema. It is immutable, thread-safe and deterministic. */
public final class Expression {
    private final TypedNode root;
    private final Set<String> columns;
    private final Optional<String> bareColumn;

    Expression(TypedNode root, List<String> columns) {
        this.root = root;
        this.columns = Collections.unmodifiableSet(new LinkedHashSet<>(columns));
        this.bareColumn = columns.stream()
                .filter(name -> CanonicalSql.name(name).equals(root.sql()))
                .findAny();
    }

    /**
     * Reads and checks an expression.
     *
     * @param zone where instants meet the calendar
     * @throws ExpressionException if it is not valid over {@code input}
     */
    public static Expression compile(String sql, Schema input, ZoneId zone) {
        return new ExpressionCompiler(zone, Quotients.EXACT).expression(sql, input);
    }

    public Type type() {
        return root.type();
    }

    /** Whether a row that does not fail can give NULL. */
    public boolean nullable() {
        return root.nullable();
    }

    /** The input columns that it reads, in the order in which it first names them. */
    public Set<String> columns() {
        return columns;
    }

    /** The column's name, where it is just one column. {@link #evaluate} then returns that very column. */
    public Optional<String> bareColumn() {
        return bareColumn;
    }

    /** False only where no row can fail. */
    public boolean canFail() {
        return root.canFail();
    }

    /**
     * The value for each row of a pack of the input schema. A row that fails gets NULL here and a reason there.
     *
     * @throws PackTooLargeException which an operator lets pass
     */
    public Column evaluate(RowPack rows, RowFailures failures) {
        RowFailures own = new RowFailures();
        Column values = root.evaluate(new RowSelection(rows, own::add));
        if (own.isEmpty()) {
            return values;
        }
        // A failed part counts as NULL, of which the parts around it, such as coalesce, may have made a value.
        ColumnBuilder result = new ColumnBuilder(type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            if (own.has(row)) {
                failures.add(row, own.reason(row));
                result.appendNull();
            } else {
                PackTooLargeException.requireRoom(result);
                result.put(values, row);
            }
        }
        return result.build();
    }

    /** Whether it may give other values than if each quotient in it were rounded at once. */
    boolean carriesQuotient() {
        return root.carriesQuotient();
    }

    /** Gives the {@linkplain FractionColumn#residues residue} of each value. It is null if no value is rounded. */
    @Nullable
    Expression residue() {
        TypedNode.Evaluator residues = rows -> root.fractions(rows).residues(type().scale());
        return root.isFraction()
                ? new Expression(TypedNode.strict(Type.BIGINT, false, List.of(root), residues), List.copyOf(columns))
                : null;
    }

    /** The canonical text, with whatever else decides its values. */
    public String meaning() {
        return ExpressionCompiler.qualified(toString(), carriesQuotient());
    }

    /** The canonical text, which is the same for all spellings. It goes into stored fingerprints, so it never changes. */
    @Override
    public String toString() {
        return root.sql().text();
    }
}
