package dev.freshet.engine.logical;

import dev.freshet.pipeline.PlacedText;

/** A SQL expression or aggregate over the columns of a step's input. */
public record SqlExpression(PlacedText source) {
    /** The same expression in the canonical spelling that its compiled form prints. */
    public SqlExpression spelledAs(Object compiled) {
        return new SqlExpression(source.withText(compiled.toString()));
    }

    @Override
    public String toString() {
        return source.text();
    }
}
