package dev.freshet.engine.expr.typed;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.vector.FractionColumn;
import dev.freshet.engine.expr.vector.RowSelection;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed part of an expression, with the means to evaluate it.
 *
 * @param nullable whether a row that does not fail can give NULL
 * @param constant its one value, as a column of one row, if that is known
 * @param fraction gives its values before they are rounded to its type; null if they are never rounded
 * @param carriesQuotient whether it may give other values than if each quotient in it were rounded at once
 * @param offset where a message about it should point
 */
public record TypedNode(
        Type type,
        boolean nullable,
        boolean canFail,
        Evaluator evaluator,
        @Nullable Column constant,
        @Nullable FractionEvaluator fraction,
        boolean carriesQuotient,
        CanonicalSql sql,
        int offset) {
    /** Gives a value for each of the rows, and NULL for those that it fails. */
    @FunctionalInterface
    public interface Evaluator {
        public Column evaluate(RowSelection rows);
    }

    /** Gives the value of each row as an unrounded fraction. */
    @FunctionalInterface
    public interface FractionEvaluator {
        public FractionColumn evaluate(RowSelection rows);
    }

    private static final RowPack ONE_ROW = RowPack.of(Schema.of(), List.of(), 1);

    public static TypedNode column(Schema input, int index, int offset) {
        Field field = input.field(index);
        return new TypedNode(
                field.type(),
                field.nullable(),
                false,
                rows -> rows.column(index),
                null,
                null,
                false,
                CanonicalSql.name(field.name()),
                offset);
    }

    public static TypedNode literal(Column value, int offset) {
        Evaluator repeated = rows -> value.repeatFirst(rows.size());
        return new TypedNode(
                value.type(),
                value.isNull(0),
                false,
                repeated,
                value,
                null,
                false,
                CanonicalSql.literal(value),
                offset);
    }

    public static TypedNode literal(Type type, @Nullable Object value, int offset) {
        return literal(Column.constant(type, value, 1), offset);
    }

    /**
     * A node that is computed from others: at once, if they are constant. A constant that fails is left to fail the
     * rows that reach it. The node has no text until it is {@link #written}.
     */
    public static TypedNode of(
            Type type, boolean nullable, boolean failsItself, List<TypedNode> inputs, Evaluator evaluator) {
        int offset = inputs.get(0).offset;
        boolean carries = inputs.stream().anyMatch(TypedNode::carriesQuotient);
        if (inputs.stream().allMatch(TypedNode::isConstant)) {
            List<String> failures = new ArrayList<>();
            Column value = evaluator.evaluate(new RowSelection(ONE_ROW, (row, reason) -> failures.add(reason)));
            if (failures.isEmpty()) {
                return literal(value, offset).with(null, carries).written(CanonicalSql.UNWRITTEN, offset);
            }
        }
        boolean canFail = failsItself || inputs.stream().anyMatch(TypedNode::canFail);
        return new TypedNode(type, nullable, canFail, evaluator, null, null, carries, CanonicalSql.UNWRITTEN, offset);
    }

    /** A node that is NULL just where an input is. */
    public static TypedNode strict(Type type, boolean failsItself, List<TypedNode> inputs, Evaluator evaluator) {
        return of(type, inputs.stream().anyMatch(TypedNode::nullable), failsItself, inputs, evaluator);
    }

    /** A strict node that computes fractions from its inputs' own, and rounds them only if it is the last to do so. */
    public static TypedNode ofFractions(
            Type type, boolean failsItself, List<TypedNode> inputs, FractionEvaluator exact) {
        return strict(type, failsItself, inputs, rounding(exact, type)).with(exact, true);
    }

    private static Evaluator rounding(FractionEvaluator exact, Type type) {
        return rows -> exact.evaluate(rows).toColumn(type, RoundingMode.HALF_UP, rows);
    }

    public Column evaluate(RowSelection rows) {
        return evaluator.evaluate(rows);
    }

    /** The values of an exact number, not rounded. */
    public FractionColumn fractions(RowSelection rows) {
        return fraction == null ? FractionColumn.of(evaluate(rows)) : fraction.evaluate(rows);
    }

    /** Whether {@link #evaluate} rounds, so that whatever computes with it must use {@link #fractions}. */
    public boolean isFraction() {
        return fraction != null;
    }

    /** Marks a node whose own evaluator gives these fractions, rounded. */
    public TypedNode withFraction(FractionEvaluator exact) {
        return with(exact, carriesQuotient);
    }

    /** The node as a final value, which is rounded for whatever reads it. */
    public TypedNode rounded() {
        return with(null, carriesQuotient);
    }

    /** Marks a node that has used more of a fraction than its rounded value. */
    public TypedNode carryingQuotient() {
        return with(fraction, true);
    }

    private TypedNode with(@Nullable FractionEvaluator exact, boolean carries) {
        return new TypedNode(type, nullable, canFail, evaluator, constant, exact, carries, sql, offset);
    }

    public boolean isConstant() {
        return constant != null;
    }

    /** Whether it is a constant other than NULL, and so has a {@link #value}. */
    public boolean hasValue() {
        return constant != null && !constant.isNull(0);
    }

    public Column value() {
        return requireNonNull(constant);
    }

    /** Whether it is the bare word NULL, which takes whatever type is asked of it. */
    public boolean isUntyped() {
        return sql.equals(CanonicalSql.NULL);
    }

    public TypedNode orNull() {
        return new TypedNode(type, !hasValue(), canFail, evaluator, constant, fraction, carriesQuotient, sql, offset);
    }

    public TypedNode written(CanonicalSql text, int at) {
        return new TypedNode(type, nullable, canFail, evaluator, constant, fraction, carriesQuotient, text, at);
    }

    /** Builds a node that uses this one many times, as BETWEEN does, and yet evaluates it once. */
    public TypedNode shared(UnaryOperator<TypedNode> user) {
        if (isConstant()) {
            return user.apply(this);
        }
        FractionEvaluator exact = isFraction() ? RowSelection::fractionSubject : null;
        Evaluator plain = exact == null ? RowSelection::subject : rounding(exact, type);
        TypedNode body = user.apply(new TypedNode(type, nullable, false, plain, null, exact, false, sql, offset));
        TypedNode whole = of(
                        body.type, body.nullable, false, List.of(this, body), rows -> body.evaluate(asSubject(rows)))
                .written(body.sql, body.offset);
        return body.isFraction() ? whole.withFraction(rows -> body.fractions(asSubject(rows))) : whole;
    }

    private RowSelection asSubject(RowSelection rows) {
        return isFraction() ? rows.withSubject(fractions(rows)) : rows.withSubject(evaluate(rows));
    }

    public ExpressionException error(String message) {
        return new ExpressionException(offset, message);
    }

    /** How a message names it. */
    String described() {
        return Messages.quote(sql.text()) + " (" + type + ")";
    }
}
