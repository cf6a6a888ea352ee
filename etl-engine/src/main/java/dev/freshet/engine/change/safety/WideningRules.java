package dev.freshet.engine.change.safety;

import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognizes, from their text alone, the edits of a type or a rule that accept everything that was accepted before. */
final class WideningRules {
    private static final Pattern BOUND = Pattern.compile("(\\w+) ?([<>])(=?) ?(-?\\d+(?:\\.\\d+)?)");

    private WideningRules() {}

    /** Whether every value of one type is a value of the other. */
    static boolean ofType(Type before, Type after) {
        if (before.isText() && after.isText()) {
            return after.kind() == Type.Kind.TEXT
                    || (before.kind() == Type.Kind.VARCHAR && after.precision() >= before.precision());
        } else if (before.isExactNumber() && after.isExactNumber()) {
            return before.equals(after)
                    || (after.scale() >= before.scale() && wholeDigits(after) >= Math.ceil(wholeDigits(before)));
        }
        return before.equals(after);
    }

    /**
     * Whether each of the new conditions follows from one of the old. False means only that this could not be shown.
     */
    static boolean ofRules(List<String> before, List<String> after) {
        return after.stream().allMatch(rule -> before.stream().anyMatch(old -> follows(rule, old)));
    }

    private static boolean follows(String rule, String from) {
        Matcher old = BOUND.matcher(from);
        Matcher bound = BOUND.matcher(rule);
        if (!old.matches()
                || !bound.matches()
                || !old.group(1).equals(bound.group(1))
                || !old.group(2).equals(bound.group(2))) {
            return rule.equals(from) || rule.equalsIgnoreCase("true");
        }
        int moved = new BigDecimal(bound.group(4)).compareTo(new BigDecimal(old.group(4)));
        return moved == 0
                ? bound.group(3).length() >= old.group(3).length()
                : (moved < 0) == bound.group(2).equals(">");
    }

    /** An integer type holds all numbers of one length and some of the next, so it counts as half a digit more. */
    private static double wholeDigits(Type type) {
        return switch (type.kind()) {
            case INT -> 9.5;
            case BIGINT -> 18.5;
            default -> type.precision() - type.scale();
        };
    }
}
