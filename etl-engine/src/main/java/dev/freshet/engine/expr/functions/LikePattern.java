package dev.freshet.engine.expr.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.expr.typed.CanonicalSql;
import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A LIKE pattern. It matches UTF-8 in place, which a regular expression could not, and never backtracks past a %. */
public final class LikePattern {
    private static final int ANY_RUN = 0x100;
    private static final int ANY_CHARACTER = 0x101;
    private static final int NO_ESCAPE = -1;

    /** Bytes to match, and wildcards. */
    private final int[] steps;

    private LikePattern(String pattern, int escape, IntUnaryOperator fold) {
        if (pattern.length() > RegexLimits.MAX_STEPS) {
            throw new BadValueException("a pattern has at most " + RegexLimits.MAX_STEPS + " characters");
        }
        IntStream.Builder compiled = IntStream.builder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (!escaped && character == escape) {
                escaped = true;
            } else if (!escaped && (character == '%' || character == '_')) {
                compiled.add(character == '%' ? ANY_RUN : ANY_CHARACTER);
            } else {
                for (byte b : Character.toString(fold.applyAsInt(character)).getBytes(UTF_8)) {
                    compiled.add(b);
                }
                escaped = false;
            }
        }
        if (escaped) {
            throw new BadValueException("the pattern " + Messages.quote(pattern) + " ends in its escape character");
        }
        steps = compiled.build().toArray();
    }

    /** The operator {@code like} or {@code ilike}. */
    public static TypedNode of(
            String operator, TypedNode value, TypedNode pattern, @Nullable TypedNode escape, ZoneId zone, int offset) {
        boolean ignoreCase = operator.equals("ilike");
        IntUnaryOperator fold = ignoreCase ? Character::toLowerCase : IntUnaryOperator.identity();
        int escapeCharacter = escape == null ? NO_ESCAPE : escapeCharacter(escape);
        TypedNode text = ParameterType.TEXT.accept(value, operator, zone);
        List<TypedNode> operands = List.of(
                ignoreCase ? FunctionRegistry.call("lower", zone, offset, text) : text,
                ParameterType.TEXT.accept(pattern, operator, zone));
        var patterns = PatternArgument.of(pattern, source -> new LikePattern(source, escapeCharacter, fold));
        String test = operator + " " + CanonicalSql.operand(pattern)
                + (escape == null ? "" : " escape " + CanonicalSql.operand(escape));
        return new BoundCall(operator, operands, zone, offset)
                .perPack(Type.BOOLEAN, !pattern.isConstant(), () -> {
                    PatternArgument<LikePattern> like = patterns.get();
                    return (in, row, out) -> out.putLong(like.get(in[1], row).matches(in[0], row) ? 1 : 0);
                })
                .written(CanonicalSql.test(value, test), offset);
    }

    private static int escapeCharacter(TypedNode escape) {
        Column text = escape.value();
        if (Utf8Text.characters(text, 0) != 1) {
            throw escape.error("an escape is one character");
        }
        return text.getString(0).codePointAt(0);
    }

    private boolean matches(Column text, int row) {
        byte[] bytes = text.bytes();
        int end = text.end(row);
        int at = text.start(row);
        int step = 0;
        int stepAfterRun = -1;
        int runEnd = 0;
        while (at < end && stepAfterRun < steps.length) {
            if (step < steps.length && steps[step] == ANY_RUN) {
                stepAfterRun = ++step;
                runEnd = at;
            } else if (step < steps.length && (steps[step] == bytes[at] || steps[step] == ANY_CHARACTER)) {
                at = steps[step++] == ANY_CHARACTER ? Utf8Text.skip(bytes, at, end, 1) : at + 1;
            } else if (stepAfterRun >= 0) {
                runEnd = Utf8Text.skip(bytes, runEnd, end, 1);
                at = runEnd;
                step = stepAfterRun;
            } else {
                return false;
            }
        }
        while (step < steps.length && steps[step] == ANY_RUN) {
            step++;
        }
        return step == steps.length;
    }
}
