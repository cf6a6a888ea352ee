package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonToken;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The placeholder that Debezium sends for a large value that an update has not touched. It has to fit the field's type,
 * so it comes in many forms.
 */
final class UnavailableValue {
    private static final String TEXT = "__debezium_unavailable_value";
    private static final byte[] BYTES = TEXT.getBytes(US_ASCII);
    /** No form is longer, even with white space, so a large value is never taken apart. */
    private static final int LONGEST_CHARS = 1_000;

    /** As text, as bytes in either encoding, and as an hstore or an array that was turned into text. */
    private static final Set<String> STRINGS = Set.of(
            TEXT,
            Base64.getEncoder().encodeToString(BYTES),
            HexFormat.of().formatHex(BYTES),
            "{\"" + TEXT + "\":\"" + TEXT + "\"}",
            "[\"" + TEXT + "\"]");

    private static final String AS_UUID = UUID.nameUUIDFromBytes(BYTES).toString();
    private static final List<String> AS_NUMBERS =
            TEXT.chars().mapToObj(Integer::toString).toList();

    private UnavailableValue() {}

    static boolean is(Json value) {
        int length = value.text().length();
        if (length < TEXT.length() || length > LONGEST_CHARS) {
            return false;
        }
        return switch (value.kind()) {
            case VALUE_STRING -> STRINGS.contains(value.text());
            case START_ARRAY -> isArray(value.items());
            case START_OBJECT -> value.text().contains(TEXT) && isMap(value.members());
            default -> false;
        };
    }

    private static boolean isArray(List<Json> items) {
        return items.size() == 1
                ? is(items.get(0)) || items.get(0).text().equals(AS_UUID)
                : items.size() == AS_NUMBERS.size()
                        && items.stream().map(Json::text).toList().equals(AS_NUMBERS);
    }

    private static boolean isMap(Map<String, Json> members) {
        return members.equals(Map.of(TEXT, new Json(JsonToken.VALUE_STRING, TEXT)));
    }
}
