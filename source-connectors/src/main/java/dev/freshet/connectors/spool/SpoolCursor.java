package dev.freshet.connectors.spool;

import dev.freshet.connectors.agent.CursorFormat;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The last entry that the staging area has of a spool. Its header holds its checksum, and so shows whether the spool is
 * still the one that was read.
 *
 * @param lost how many lost transactions have been reported
 */
record SpoolCursor(long segment, int offset, long header, long lost) {
    static final SpoolCursor START = new SpoolCursor(1, 0, 0, 0);

    private static final Pattern FORM = Pattern.compile("([0-9]{1,16}):([0-9]{1,9}),([0-9a-f]{16}),([0-9]{1,18})");

    static SpoolCursor parse(String text, String source) {
        List<SpoolCursor> words = CursorFormat.parse(text, source, SpoolCursor::parseWord);
        if (words.size() != 1) {
            throw CursorFormat.damaged(text, source);
        }
        return words.get(0);
    }

    boolean hasEntry() {
        return header != 0;
    }

    SpoolCursor after(SpoolEntry entry) {
        return new SpoolCursor(entry.segment(), entry.offset(), entry.header(), lost);
    }

    SpoolCursor withLost(long count) {
        return new SpoolCursor(segment, offset, header, count);
    }

    String format() {
        return CursorFormat.format(
                List.of(segment + ":" + offset + "," + HexFormat.of().toHexDigits(header) + "," + lost));
    }

    private static Optional<SpoolCursor> parseWord(String word) {
        return Optional.of(FORM.matcher(word))
                .filter(Matcher::matches)
                .map(parts -> new SpoolCursor(
                        Long.parseLong(parts.group(1)),
                        Integer.parseInt(parts.group(2)),
                        HexFormat.fromHexDigitsToLong(parts.group(3)),
                        Long.parseLong(parts.group(4))));
    }
}
