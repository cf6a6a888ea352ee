package dev.freshet.engine.expr;

import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;
import net.sf.jsqlparser.Model;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.IsUnknownExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import org.jspecify.annotations.Nullable;

/** Binds {@code not}, {@code is}, {@code between}, {@code in} and {@code like}. */
final class PredicateBinder {
    private final Binder binder;
    private final Leaves leaves;
    private final ZoneId zone;

    PredicateBinder(Binder binder, Leaves leaves, ZoneId zone) {
        this.binder = binder;
        this.leaves = leaves;
        this.zone = zone;
    }

    /** Empty, with nothing read, if the tree is no predicate. */
    Optional<Node> bind(Model tree) {
        return Optional.ofNullable(predicate(tree));
    }

    private @Nullable Node predicate(Model tree) {
        if (tree instanceof NotExpression not) {
            int offset = leaves.offsetOf("not");
            return Logic.not(binder.bind(not.getExpression()), offset);
        } else if (tree instanceof IsNullExpression test) {
            return negatedIf(test.isNot(), Logic.isNull(binder.bind(test.getLeftExpression()), leaves.offsetOf("is")));
        } else if (tree instanceof IsUnknownExpression test) {
            Node condition = Logic.condition(binder.bind(test.getLeftExpression()), "is unknown");
            return negatedIf(test.isNot(), Logic.isNull(condition, leaves.offsetOf("is")));
        } else if (tree instanceof IsBooleanExpression test) {
            return negatedIf(
                    test.isNot(),
                    Logic.is(binder.bind(test.getLeftExpression()), test.isTrue(), leaves.offsetOf("is")));
        } else if (tree instanceof IsDistinctExpression test) {
            Node left = binder.bind(test.getLeftExpression());
            int offset = leaves.offsetOf("is");
            return negatedIf(
                    test.isNot(), Comparison.isDistinct(left, binder.bind(test.getRightExpression()), zone, offset));
        } else if (tree instanceof Between test) {
            return negatedIf(test.isNot(), between(test));
        } else if (tree instanceof InExpression test) {
            return negatedIf(test.isNot(), in(test));
        } else if (tree instanceof LikeExpression test) {
            return negatedIf(test.isNot(), like(test));
        }
        return null;
    }

    private static Node negatedIf(boolean negated, Node test) {
        return negated ? Logic.not(test, test.offset()) : test;
    }

    private Node between(Between test) {
        Node value = binder.bind(test.getLeftExpression());
        int offset = leaves.offsetOf("between");
        return Comparison.between(
                value,
                binder.bind(test.getBetweenExpressionStart()),
                binder.bind(test.getBetweenExpressionEnd()),
                zone,
                offset);
    }

    private Node in(InExpression test) {
        Node value = binder.bind(test.getLeftExpression());
        int offset = leaves.offsetOf("in");
        if (!(test.getRightExpression() instanceof ParenthesedExpressionList<?> list) || list.isEmpty()) {
            throw new ExpressionException(offset, "\"in\" needs a list of values in brackets");
        }
        return Membership.of(value, binder.bindAll(list), zone, offset);
    }

    private Node like(LikeExpression test) {
        Node text = binder.bind(test.getLeftExpression());
        int offset = leaves.offsetOf("like", "ilike", "regexp", "rlike");
        Node pattern = binder.bind(test.getRightExpression());
        String keyword = test.getLikeKeyWord().name().toLowerCase(Locale.ROOT);
        Node escape = test.getEscape() instanceof StringValue quoted ? leaves.value(quoted.getValue()) : null;
        if (keyword.equals("like") || keyword.equals("ilike")) {
            return Like.of(keyword, text, pattern, escape, zone, offset);
        } else if (escape != null) {
            throw escape.error("a regular expression takes no escape");
        }
        return Functions.call("regexp_like", zone, offset, text, pattern);
    }
}
