package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.formats.json.JsonSlice;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The placeholder that Debezium sends for a large value that an update has not touched. It has to fit the field's type,
 * so it comes in many forms.
 */
final class UnavailableValue {
    static final String TEXT = "__debezium_unavailable_value";

    private static final byte[] BYTES = TEXT.getBytes(US_ASCII);
    /** No form is longer, even with white space, so a large value is never looked at. */
    private static final int LONGEST_BYTES = 1_000;

    private static final Pattern WHITE_SPACE = Pattern.compile("\\s+");
    private static final String PUNCTUATION = "[{\"\\ \t\r\n";
    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();
    private static final String AS_NUMBERS = Arrays.toString(BYTES).replace(" ", "");

    /** As text, and as bytes in either encoding. */
    private static final List<String> SCALARS = List.of(
            TEXT, Base64.getEncoder().encodeToString(BYTES), HexFormat.of().formatHex(BYTES));

    /** As an array of any type, and as an hstore. */
    private static final Set<String> CONTAINERS = Stream.concat(
                    Stream.concat(SCALARS.stream(), Stream.of(AS_UUID)).map(item -> "[\"" + item + "\"]"),
                    Stream.of(AS_NUMBERS, "{\"" + TEXT + "\":\"" + TEXT + "\"}"))
            .collect(Collectors.toUnmodifiableSet());

    /** The first two characters of each form, past its punctuation. */
    private static final List<String> OPENINGS = Stream.concat(
                    SCALARS.stream(), Stream.of(AS_UUID, AS_NUMBERS.substring(1)))
            .map(form -> form.substring(0, 2))
            .toList();

    private UnavailableValue() {}

    /** Takes a string's characters or, if {@code asWritten}, JSON. */
    static boolean is(byte[] bytes, int from, int to, boolean asWritten) {
        if (to - from < BYTES.length || to - from > LONGEST_BYTES || !opensLikeOne(bytes, from, to)) {
            return false;
        }
        String text = asWritten ? new JsonSlice(bytes, from, to).text() : new String(bytes, from, to - from, US_ASCII);
        return SCALARS.contains(text)
                || CONTAINERS.contains(WHITE_SPACE.matcher(text).replaceAll(""));
    }

    private static boolean opensLikeOne(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to - 2 && PUNCTUATION.indexOf(bytes[at]) >= 0) {
            at++;
        }
        for (String opening : OPENINGS) {
            if (bytes[at] == opening.charAt(0) && bytes[at + 1] == opening.charAt(1)) {
                return true;
            }
        }
        return false;
    }
}
