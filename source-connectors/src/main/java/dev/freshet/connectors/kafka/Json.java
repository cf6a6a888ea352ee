package dev.freshet.connectors.kafka;

import static dev.freshet.records.Messages.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.freshet.records.type.BadValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A JSON value that is taken apart only as far as it is asked to be.
 *
 * @param text a string's characters; for any other value, as it is written
 */
record Json(JsonToken kind, String text) {
    static final Json NULL = new Json(JsonToken.VALUE_NULL, "null");

    private static final JsonFactory FACTORY = new JsonFactory();

    /** Throws {@link BadValueException} unless the text is one value. */
    static Json parse(String text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            Json value = parser.nextToken() == null ? null : current(parser, text);
            if (value == null || parser.nextToken() != null) {
                throw new BadValueException("the message is not one JSON value");
            }
            return value;
        } catch (IOException e) {
            throw new BadValueException("the message is not JSON");
        }
    }

    /** The same as the {@link #members} of what {@link #parse} gives, but in one pass over the text. */
    static Map<String, Json> parseMembers(String text) {
        Map<String, Json> members = new LinkedHashMap<>();
        try (JsonParser parser = FACTORY.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return parse(text).members();
            }
            while (!parser.nextValue().isStructEnd()) {
                if (members.put(parser.currentName(), current(parser, text)) != null) {
                    throw new BadValueException("the message names " + quote(parser.currentName()) + " twice");
                }
            }
            if (parser.nextToken() != null) {
                throw new BadValueException("the message is not one JSON value");
            }
            return members;
        } catch (IOException e) {
            throw new BadValueException("the message is not JSON");
        }
    }

    boolean isNull() {
        return kind == JsonToken.VALUE_NULL;
    }

    /** As it could be written: a string in its quotes. */
    String asJson() {
        return kind == JsonToken.VALUE_STRING
                ? '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"'
                : text;
    }

    boolean isObject() {
        return kind == JsonToken.START_OBJECT;
    }

    /** None unless it is an object. */
    Map<String, Json> members() {
        return isObject() ? parseMembers(text) : Map.of();
    }

    /** None unless it is an array. */
    List<Json> items() {
        List<Json> items = new ArrayList<>();
        if (kind == JsonToken.START_ARRAY) {
            try (JsonParser parser = FACTORY.createParser(text)) {
                parser.nextToken();
                while (!parser.nextToken().isStructEnd()) {
                    items.add(current(parser, text));
                }
            } catch (IOException e) {
                throw new BadValueException("the message is not JSON");
            }
        }
        return items;
    }

    Json get(String name) {
        return members().getOrDefault(name, NULL);
    }

    private static Json current(JsonParser parser, String whole) throws IOException {
        JsonToken kind = parser.currentToken();
        if (!kind.isStructStart()) {
            return new Json(kind, parser.getText());
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        int end = (int) parser.skipChildren().currentTokenLocation().getCharOffset();
        return new Json(kind, whole.substring(start, end + 1));
    }
}
