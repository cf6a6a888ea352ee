package dev.freshet.engine.expr;

import dev.freshet.pipeline.Quotients;
import dev.freshet.records.type.Schema;
import java.time.ZoneId;

/** Compiles the expressions of one step under its pipeline's settings, and notes whether those settings mattered. */
public final class ExpressionCompiler {
    private static final String EXACT_QUOTIENTS = " with exact quotients";

    private final ZoneId zone;
    private final Quotients quotients;
    private boolean carriedQuotient;

    /** {@code zone} is where instants meet the calendar. */
    public ExpressionCompiler(ZoneId zone, Quotients quotients) {
        this.zone = zone;
        this.quotients = quotients;
    }

    /** Throws an {@link ExpressionException} if it is not valid over the input. */
    public Expression expression(String sql, Schema input) {
        Expression expression = new Binder(sql, input, zone, quotients).expression();
        carriedQuotient |= expression.carriesQuotient();
        return expression;
    }

    /** Throws an {@link ExpressionException} if it is not one valid aggregate over the input. */
    public AggregateCall aggregate(String sql, Schema input) {
        AggregateCall call = new Binder(sql, input, zone, quotients).aggregate();
        carriedQuotient |= call.carriesQuotient();
        return call;
    }

    /** The step's description, told apart from that of a step whose rounded quotients give other results. */
    public String qualified(String description) {
        return qualified(description, carriedQuotient);
    }

    /** It goes into stored fingerprints. */
    static String qualified(String text, boolean carriesQuotient) {
        return carriesQuotient ? text + EXACT_QUOTIENTS : text;
    }
}
