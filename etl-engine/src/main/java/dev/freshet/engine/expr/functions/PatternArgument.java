package dev.freshet.engine.expr.functions;

import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.ValueOrdering;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.BadValueException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Text that is compiled before use: once if it is constant, and otherwise whenever it differs from the row before. */
final class PatternArgument<T> {
    /** Throws {@link BadValueException} for text that is no pattern. */
    @FunctionalInterface
    interface Compiler<T> {
        T compile(String text);
    }

    private final Compiler<T> compiler;
    private final boolean constant;
    private @Nullable T compiled;
    private int compiledRow;

    private PatternArgument(Compiler<T> compiler, @Nullable T compiled) {
        this.compiler = compiler;
        this.constant = compiled != null;
        this.compiled = compiled;
    }

    /** Gives a reader for each pack. A bad constant is refused at once. */
    static <T> Supplier<PatternArgument<T>> of(TypedNode argument, Compiler<T> compiler) {
        T compiled = argument.hasValue() ? constant(argument, compiler) : null;
        return () -> new PatternArgument<>(compiler, compiled);
    }

    static <T> T constant(TypedNode argument, Compiler<T> compiler) {
        try {
            return compiler.compile(argument.value().getString(0));
        } catch (BadValueException e) {
            throw argument.error(e.reason());
        }
    }

    T get(Column patterns, int row) {
        if (compiled == null || (!constant && ValueOrdering.compareBytes(patterns, row, patterns, compiledRow) != 0)) {
            compiled = compiler.compile(patterns.getString(row));
            compiledRow = row;
        }
        return compiled;
    }
}
