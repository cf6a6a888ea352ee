package dev.freshet.engine.expr.functions;

import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses the patterns that RE2/J cannot compile safely. It writes counted repeats out in full, with no limit on memory
 * or stack; and it loops for ever when it ignores the case of a letter that is newer than its tables.
 */
final class RegexLimits {
    static final int MAX_STEPS = 2_000;

    /** The old Cyrillic letter forms, whose capitals have other small letters. */
    private static final int FIRST_UNFOLDABLE = 0x1C80;

    private static final int LAST_UNFOLDABLE = 0x1C88;

    private static final String CHARACTER = "\\\\x\\{0*\\p{XDigit}{1,6}\\}|\\\\x\\p{XDigit}{2}|\\\\[0-7]{1,3}|\\\\?.";
    private static final Pattern CHARACTER_OR_RANGE =
            Pattern.compile("(?=(" + CHARACTER + ")(?:-(" + CHARACTER + "))?)", Pattern.DOTALL);
    private static final Pattern IGNORE_CASE = Pattern.compile("\\(\\?[a-zA-Z]*i");
    /** A counted repeat, quoted text, an escape, flags, a class or a single character. */
    private static final Pattern PIECE = Pattern.compile(
            "\\{([0-9]{1,9})(?:,([0-9]{1,9})?)?\\}|\\\\Q.*?(?:\\\\E|\\z)|\\\\[xpP]\\{[^}]*\\}|\\\\."
                    + "|\\(\\?[a-zA-Z-]*\\)|\\[\\^?\\]?(?:\\[:\\^?[a-z]+:\\]|\\\\.|[^\\]])*+\\]|.",
            Pattern.DOTALL);

    private RegexLimits() {}

    static void check(String pattern) {
        if (pattern.length() > MAX_STEPS || hasTooManySteps(pattern)) {
            throw new BadValueException("the pattern " + Messages.quote(pattern)
                    + " is too large: with its repeats written out, it has over " + MAX_STEPS + " parts");
        } else if (IGNORE_CASE.matcher(pattern).find() && namesUnfoldable(pattern)) {
            throw new BadValueException("a pattern that ignores case cannot name U+1C80 to U+1C88, even in a range");
        }
    }

    private static boolean hasTooManySteps(String pattern) {
        Deque<Long> groupStarts = new ArrayDeque<>();
        long steps = 0;
        long lastOperand = 0;
        for (Matcher piece = PIECE.matcher(pattern); steps <= MAX_STEPS && piece.find(); ) {
            String text = piece.group();
            if (piece.group(1) != null) {
                long times = Math.max(1, Long.parseLong(piece.group(piece.group(2) == null ? 1 : 2)));
                steps += lastOperand * (times - 1);
                lastOperand *= times;
                continue;
            }
            if (text.equals("(")) {
                groupStarts.push(steps);
            }
            int size = text.startsWith("\\Q") ? text.length() : 1;
            steps += size;
            long group = text.equals(")") && !groupStarts.isEmpty() ? steps - groupStarts.pop() : size;
            // Some pieces, such as (?i) and \Q\E, are no operand themselves, and pass a repeat on to the one before.
            boolean passesOn = "*+?".contains(text) || text.equals("\\Q\\E") || text.startsWith("(?");
            lastOperand = passesOn ? lastOperand + group : group;
        }
        return steps > MAX_STEPS;
    }

    private static boolean namesUnfoldable(String pattern) {
        return CHARACTER_OR_RANGE.matcher(pattern).results().anyMatch(range -> {
            String last = range.group(range.group(2) == null ? 1 : 2);
            return codePoint(range.group(1)) <= LAST_UNFOLDABLE && codePoint(last) >= FIRST_UNFOLDABLE;
        });
    }

    /** What a character or an escape stands for, as far as it matters here: the short escapes are all far below. */
    private static int codePoint(String character) {
        return character.startsWith("\\x{")
                ? Integer.parseInt(character, "\\x{".length(), character.length() - 1, 16)
                : character.codePointBefore(character.length());
    }
}
