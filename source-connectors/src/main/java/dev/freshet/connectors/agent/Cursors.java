package dev.freshet.connectors.agent;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The form that connectors' cursors share: a version, and then words, with a space before each. */
public final class Cursors {
    private static final String VERSION = "1";

    private Cursors() {}

    public static String format(List<String> words) {
        return words.isEmpty() ? VERSION : VERSION + " " + String.join(" ", words);
    }

    /** The words, as the parser reads them. It gives nothing for one that is damaged. */
    public static <T> List<T> parse(String cursor, String source, Function<String, Optional<T>> parser) {
        List<String> words = List.of(cursor.split(" ", -1));
        if (!words.get(0).equals(VERSION)) {
            throw words.get(0).matches("[1-9][0-9]*")
                    ? unusable(source, "was written by a newer Freshet; upgrade this agent")
                    : damaged(cursor, source);
        }
        return words.stream()
                .skip(1)
                .map(word -> parser.apply(word).orElseThrow(() -> damaged(cursor, source)))
                .toList();
    }

    public static FreshetException damaged(String cursor, String source) {
        return unusable(
                source, "is not an agent's: " + Messages.quote(cursor) + "; to read the source anew, rename it");
    }

    private static FreshetException unusable(String source, String why) {
        return new FreshetException(Fault.INTEGRITY, "the staging area's cursor of " + source + " " + why);
    }
}
