package dev.freshet.engine.expr;

import java.util.List;
import net.sf.jsqlparser.Model;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;

/** Reads the trees that JSqlParser makes of an {@link Outline}. */
final class Trees {
    private Trees() {}

    static boolean isLeaf(Model tree) {
        return tree instanceof net.sf.jsqlparser.schema.Column;
    }

    /** Whether a call's name is a placeholder, as all are but those that have keywords for commas. */
    static boolean isPlain(Function call) {
        return Outline.isPlaceholder(call.getName());
    }

    static List<? extends Model> arguments(Function call) {
        return call.getParameters() == null ? List.of() : call.getParameters();
    }

    static Model unwrap(Model tree) {
        return tree instanceof ParenthesedExpressionList<?> list && list.size() == 1 ? unwrap(list.get(0)) : tree;
    }
}
