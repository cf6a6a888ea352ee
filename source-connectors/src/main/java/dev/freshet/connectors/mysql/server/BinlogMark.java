package dev.freshet.connectors.mysql.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How far the binlog was read: always to the end of a transaction.
 *
 * @param birthmark of the file; empty until its first event has been seen
 * @param micros the latest source time that was given to a row
 */
public record BinlogMark(BinlogPosition position, String birthmark, long micros) {
    private static final Pattern FORM =
            Pattern.compile("((?:[\\w.*+-]|%[0-9A-F]{2})++),([0-9]{1,18}),([0-9a-f]{16}|),([0-9]{1,17})");

    public static Optional<BinlogMark> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new BinlogMark(
                        new BinlogPosition(URLDecoder.decode(parts.group(1), UTF_8), Long.parseLong(parts.group(2))),
                        parts.group(3),
                        Long.parseLong(parts.group(4))))
                : Optional.empty();
    }

    public String format() {
        return URLEncoder.encode(position.file(), UTF_8) + "," + position.offset() + "," + birthmark + "," + micros;
    }
}
