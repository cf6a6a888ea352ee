package dev.freshet.engine.expr.syntax;

import dev.freshet.engine.expr.vector.CalendarUnit;
import dev.freshet.records.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression as it is written, before its names and types are checked. {@link ExpressionParser} makes such a tree of
 * text, and any other front end can build one directly.
 */
public sealed interface SyntaxNode {
    /** Where a message about it should point, as an index into the text: at its operator, if it has one. */
    int offset();

    /** A column, whose name is matched exactly, or else ignoring case. */
    record ColumnName(String name, boolean quoted, int offset) implements SyntaxNode {}

    /** A value whose type follows from its spelling. The text has no quotes. */
    record Literal(Form form, String text, int offset) implements SyntaxNode {
        /** The ways to spell a value. */
        public enum Form {
            NULL,
            BOOLEAN,
            NUMBER,
            STRING,
            HEX
        }
    }

    /** A value of a stated type, such as {@code date '2026-02-03'}. */
    record TypedLiteral(Type type, String text, int offset) implements SyntaxNode {}

    /** The {@code *} of {@code count(*)}. */
    record Star(int offset) implements SyntaxNode {}

    /** Values in brackets. It is a value itself only if it holds exactly one. */
    record Brackets(List<SyntaxNode> items, int offset) implements SyntaxNode {}

    /** The operator {@code +}, {@code -} or {@code not} before a value, or the {@code not} of a test such as {@code not in}. */
    record Unary(String operator, SyntaxNode operand, int offset) implements SyntaxNode {
        @Override
        public int start() {
            return Math.min(offset, operand.start());
        }
    }

    /** An operation that is written after its first operand. */
    sealed interface Infix extends SyntaxNode {
        SyntaxNode left();

        /** This is a loop, because a chain of operators may be too long for the stack. */
        @Override
        default int start() {
            SyntaxNode first = left();
            while (first instanceof Infix infix) {
                first = infix.left();
            }
            return first.start();
        }
    }

    /**
     * Arithmetic, {@code ||}, a comparison, {@code is distinct from}, {@code and} or {@code or}.
     *
     * @param operator in lower case, and in its standard spelling
     */
    record Binary(SyntaxNode left, String operator, SyntaxNode right, int offset) implements Infix {}

    /** A test of whether a value is {@code null}, {@code true}, {@code false} or {@code unknown}. */
    record IsTest(SyntaxNode left, String word, int offset) implements Infix {}

    record Between(SyntaxNode left, SyntaxNode low, SyntaxNode high, int offset) implements Infix {}

    record InList(SyntaxNode left, List<SyntaxNode> items, int offset) implements Infix {}

    /** A match by {@code like}, {@code ilike}, {@code regexp} or {@code rlike}. */
    record PatternMatch(
            SyntaxNode left,
            String operator,
            SyntaxNode pattern,
            @Nullable SyntaxNode escape,
            int offset) implements Infix {}

    /** A cast. Its offset is that of the type, and with {@code orNull} it is a {@code try_cast}. */
    record Cast(SyntaxNode left, Type type, boolean orNull, int offset) implements Infix {}

    /** A {@code case}. With a subject, each {@code when} is a value to compare with it; without, a condition. */
    record Case(
            @Nullable SyntaxNode subject,
            List<Branch> branches,
            @Nullable SyntaxNode otherwise,
            int offset) implements SyntaxNode {
        /** One {@code when} and its {@code then}. */
        public record Branch(SyntaxNode when, SyntaxNode then) {}
    }

    /** A call of a function or an aggregate. Forms with keywords, such as {@code extract}, are parsed into plain calls. */
    record FunctionCall(String name, boolean distinct, List<SyntaxNode> arguments, int offset) implements SyntaxNode {}

    /** The form {@code interval n day}. */
    record UnitInterval(SyntaxNode amount, CalendarUnit unit, int offset) implements SyntaxNode {}

    /** The form {@code interval '1 day 12 hours'}. */
    record TextInterval(Literal text, int offset) implements SyntaxNode {}

    /** The node without any brackets around it. */
    default SyntaxNode unbracketed() {
        return this instanceof Brackets brackets && brackets.items().size() == 1
                ? brackets.items().get(0).unbracketed()
                : this;
    }

    /** The offset of its leftmost part. */
    default int start() {
        return offset();
    }
}
