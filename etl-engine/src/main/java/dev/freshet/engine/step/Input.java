package dev.freshet.engine.step;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.engine.expr.AggregateCall;
import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.ExpressionCompiler;
import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.logical.SqlExpression;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Quotients;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One input of a step, and the means to read settings that refer to its columns.
 *
 * @param port the number under which the operator gets its rows: those of {@code from} count from 0, then the sides
 * @param name the source or step that it comes from
 * @param compiler shared by all inputs of the step
 */
public record Input(int port, String name, Shape shape, ZoneId zone, ExpressionCompiler compiler) {
    /** For a node that the planner makes itself, and that has no expression of the user's. */
    public Input(int port, String name, Shape shape, ZoneId zone) {
        this(port, name, shape, zone, new ExpressionCompiler(zone, Quotients.EXACT));
    }

    public Schema schema() {
        return shape.schema();
    }

    /** The column that the setting names. */
    public Field column(Setting setting) {
        return column(setting.placed());
    }

    public Field column(PlacedText named) {
        String column = named.text();
        if (!schema().has(column)) {
            throw named.error("no column " + quote(column) + " in " + name + suggestion(column, shape.visible()));
        }
        return schema().field(column);
    }

    /** The name that the setting gives to a column that is added to these. */
    public String newColumn(Setting setting) {
        return newColumn(setting.placed().withText(NamingRules.column(setting)));
    }

    public String newColumn(PlacedText named) {
        String column = named.text();
        if (schema().has(column)) {
            throw named.error(name + " already has a column " + quote(column) + "; choose another name");
        }
        return column;
    }

    /** The columns that the setting lists, each once. */
    public List<String> columns(Setting list) {
        return columns(list.placedItems());
    }

    public List<String> columns(List<PlacedText> list) {
        List<String> names = new ArrayList<>();
        for (PlacedText item : list) {
            if (names.contains(column(item).name())) {
                throw item.error(quote(item.text()) + " is listed twice");
            }
            names.add(item.text());
        }
        return List.copyOf(names);
    }

    /** The setting as a SQL expression over these rows. */
    public Expression expression(Setting sql) {
        return expression(new SqlExpression(sql.placed()));
    }

    public Expression expression(SqlExpression sql) {
        return compile(sql, compiler::expression);
    }

    public AggregateCall aggregate(SqlExpression sql) {
        return compile(sql, compiler::aggregate);
    }

    /** The setting as an expression that is true, false or NULL. */
    public Expression condition(Setting sql) {
        return condition(new SqlExpression(sql.placed()));
    }

    public Expression condition(SqlExpression sql) {
        Expression condition = expression(sql);
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw sql.source()
                    .error("expected a condition, but " + quote(sql.source().text()) + " is of type " + condition.type()
                            + "; compare it with something");
        }
        return condition;
    }

    private <T> T compile(SqlExpression sql, BiFunction<String, Schema, T> compiling) {
        try {
            return compiling.apply(sql.source().text(), schema());
        } catch (ExpressionException e) {
            throw sql.source().errorAt(e.offset(), String.valueOf(e.getMessage()));
        }
    }
}
