package dev.freshet.connectors.agent;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The form that connectors' cursors share: a version, and then words, with a space before each. */
public final class CursorFormat {
    private CursorFormat() {}

    public static String format(List<String> words) {
        return format(1, words);
    }

    public static String format(int version, List<String> words) {
        return words.isEmpty() ? Integer.toString(version) : version + " " + String.join(" ", words);
    }

    /** The cursor's version, which must be from 1 to the newest. */
    public static int version(String cursor, String source, int newest) {
        String word = cursor.split(" ", 2)[0];
        if (!word.matches("[1-9][0-9]{0,8}")) {
            throw damaged(cursor, source);
        } else if (Integer.parseInt(word) > newest) {
            throw unusable(source, "was written by a newer Freshet; upgrade this agent");
        }
        return Integer.parseInt(word);
    }

    /** The words of a cursor of version 1, as the parser reads them. It gives nothing for one that is damaged. */
    public static <T> List<T> parse(String cursor, String source, Function<String, Optional<T>> parser) {
        return parse(cursor, source, 1, parser);
    }

    /** The same for a cursor of any version up to the newest. */
    public static <T> List<T> parse(String cursor, String source, int newest, Function<String, Optional<T>> parser) {
        version(cursor, source, newest);
        return Stream.of(cursor.split(" ", -1))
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
