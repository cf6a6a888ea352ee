package dev.freshet.connectors.tail;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.resend.SentRows;
import dev.freshet.formats.input.FilePosition;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far one content was sent. It is known by its hashes, so it is found again under another name, copied or gzipped.
 *
 * <pre>
 * mark   = name "," identity "," whereabouts "," prefix "," prefix, and from version 2 on perhaps "," {@link SentRows}
 * prefix = offset ":" line ":" hash
 * </pre>
 *
 * @param name of the file that it was written to, whatever rotation has made of that since
 * @param identity of the file that holds it now
 * @param head through its first record
 * @param rows those that were sent; empty for a keyed source, and where they were not noted
 */
record ContentMark(
        String name, String identity, Whereabouts whereabouts, Prefix head, Prefix sent, Optional<SentRows> rows) {
    /** The most that all but the name and the rows can come to. */
    static final int MAX_FIXED_CHARS = 180;

    private static final String PREFIX = "([0-9]{1,18}):([0-9]{1,18}):([0-9a-f]{32})";
    private static final Pattern FORM =
            Pattern.compile("((?:[\\w.*+-]|%[0-9A-F]{2})++),([0-9a-f]{1,16}),(LIVE|RENAMED|COPIED)," + PREFIX + ","
                    + PREFIX + "(?:,(" + SentRows.FORM + "))?");

    enum Whereabouts {
        LIVE,
        RENAMED,
        /** The original was truncated, perhaps in the middle of a line. */
        COPIED
    }

    /** The content before a position. */
    record Prefix(FilePosition end, String hash) {
        @Override
        public String toString() {
            return end.offset() + ":" + end.line() + ":" + hash;
        }
    }

    static Optional<ContentMark> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches() && !text.contains("%00")
                ? Optional.of(new ContentMark(
                        URLDecoder.decode(parts.group(1), UTF_8),
                        parts.group(2),
                        Whereabouts.valueOf(parts.group(3)),
                        prefix(parts, 4),
                        prefix(parts, 7),
                        Optional.ofNullable(parts.group(10)).map(SentRows::parse)))
                : Optional.empty();
    }

    boolean isLive() {
        return whereabouts == Whereabouts.LIVE;
    }

    ContentMark sentThrough(Prefix prefix) {
        return new ContentMark(name, identity, whereabouts, head, prefix, rows);
    }

    ContentMark listing(Optional<SentRows> list) {
        return new ContentMark(name, identity, whereabouts, head, sent, list);
    }

    String encodedName() {
        return URLEncoder.encode(name, UTF_8);
    }

    String format() {
        return String.join(",", encodedName(), identity, whereabouts.name(), head.toString(), sent.toString())
                + rows.map(list -> "," + list.format()).orElse("");
    }

    private static Prefix prefix(Matcher parts, int group) {
        return new Prefix(
                new FilePosition(Long.parseLong(parts.group(group)), Long.parseLong(parts.group(group + 1))),
                parts.group(group + 2));
    }
}
