package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.CONSTANT_TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.WHOLE;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.Objects;

/** Regular expressions, by RE2/J, which does not backtrack. */
final class RegexFunctions {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("regexp_like regexp_matches", RegexFunctions::like, TEXT, TEXT)
                    .optionally(CONSTANT_TEXT),
            function("regexp_extract", RegexFunctions::extract, TEXT, TEXT).optionally(WHOLE, CONSTANT_TEXT),
            function("regexp_replace", RegexFunctions::replace, TEXT, TEXT, TEXT)
                    .optionally(CONSTANT_TEXT));

    /** Computes one row, given a matcher of its pattern over its text. */
    @FunctionalInterface
    private interface Search {
        void apply(Matcher matcher, Column[] in, int row, ColumnBuilder out);
    }

    private RegexFunctions() {}

    private static TypedNode like(BoundCall call) {
        return search(call, 2, Type.BOOLEAN, false, (matcher, in, row, out) -> out.putLong(matcher.find() ? 1 : 0));
    }

    private static TypedNode extract(BoundCall call) {
        boolean known =
                !call.has(2) || (call.argument(1).hasValue() && call.argument(2).hasValue());
        if (known && call.has(2)) {
            long group = call.argument(2).value().getLong(0);
            PatternArgument.constant(
                    call.argument(1), source -> group(compile(source).matcher(""), group));
        }
        Search extract = (matcher, in, row, out) -> {
            int group = in.length > 2 ? group(matcher, in[2].getLong(row)) : 0;
            out.append(matcher.find() ? matcher.group(group) : null);
        };
        return search(call, 3, call.type(0), !known, extract).orNull();
    }

    private static TypedNode replace(BoundCall call) {
        return search(call, 3, Type.TEXT, true, (matcher, in, row, out) -> {
            String text = in[0].getString(row);
            String replacement = in[2].getString(row);
            StringBuilder result = new StringBuilder();
            int copied = 0;
            for (int from = 0; from <= text.length() && matcher.find(from); ) {
                boolean empty = matcher.start() == matcher.end();
                // As in RE2 itself, an empty match right after another match does not count.
                if (!empty || matcher.start() > copied || from == 0) {
                    expand(replacement, matcher, result.append(text, copied, matcher.start()));
                    copied = matcher.end();
                }
                from = matcher.end()
                        + (!empty
                                ? 0
                                : matcher.end() < text.length()
                                        ? Character.charCount(text.codePointAt(matcher.end()))
                                        : 1);
            }
            out.appendString(result.append(text, copied, text.length()));
        });
    }

    /** Appends a replacement, in which \1 and $1 stand for a group, and a backslash keeps any other character as it is. */
    private static void expand(String replacement, Matcher matcher, StringBuilder result) {
        int at = 0;
        while (at < replacement.length()) {
            char c = replacement.charAt(at++);
            char next = at < replacement.length() ? replacement.charAt(at) : ' ';
            if ((c == '\\' || c == '$') && next >= '0' && next <= '9') {
                result.append(Objects.toString(matcher.group(group(matcher, next - '0')), ""));
                at++;
            } else {
                result.append(c == '\\' && at < replacement.length() ? replacement.charAt(at++) : c);
            }
            Utf8Text.checkSize(result.length());
        }
    }

    private static int group(Matcher matcher, long number) {
        if (number < 0 || number > matcher.groupCount()) {
            throw new BadValueException("the pattern has no group " + number);
        }
        return (int) number;
    }

    private static TypedNode search(BoundCall call, int flagsIndex, Type type, boolean canFail, Search search) {
        String flags =
                call.has(flagsIndex) ? PatternArgument.constant(call.argument(flagsIndex), RegexFunctions::flags) : "";
        var patterns = PatternArgument.of(call.argument(1), source -> compile(flags + source));
        return call.perPack(type, canFail || !call.argument(1).isConstant(), () -> {
            PatternArgument<Pattern> pattern = patterns.get();
            return (in, row, out) -> search.apply(pattern.get(in[1], row).matcher(in[0].getString(row)), in, row, out);
        });
    }

    /** The flags as they are written within a pattern. Other databases need a g to replace all matches, so it may stand. */
    private static String flags(String letters) {
        if (!letters.matches("[imsg]*")) {
            throw new BadValueException(
                    "the flags are i (ignore case), m (^ and $ match at lines) and s (. matches a line break)");
        }
        String own = letters.replace("g", "");
        return own.isEmpty() ? "" : "(?" + own + ")";
    }

    private static Pattern compile(String source) {
        RegexLimits.check(source);
        try {
            return Pattern.compile(source);
        } catch (PatternSyntaxException e) {
            throw new BadValueException(Messages.quote(source) + " is not an RE2 pattern: " + e.getDescription());
        }
    }
}
