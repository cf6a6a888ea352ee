package dev.freshet.cli.model;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.records.Messages;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A JSON object whose keys are all known, and its path in the file, for messages. */
final class ModelFields {
    private final JsonNode object;
    private final String prefix;

    ModelFields(JsonNode object, String path, List<String> keys) {
        this.object = object;
        this.prefix = path.isEmpty() ? "" : path + ": ";
        require(object.isObject(), "expected a JSON object, with keys such as " + Messages.quote(keys.get(0)));
        object.forEachEntry((key, value) ->
                require(keys.contains(key), "unknown key " + Messages.quote(key) + Messages.suggestion(key, keys)));
    }

    boolean has(String key) {
        return object.hasNonNull(key);
    }

    String text(String key) {
        return value(key, JsonNode::isTextual, "text in quotes").asText();
    }

    double number(String key) {
        return value(key, JsonNode::isNumber, "a number").asDouble();
    }

    double number(String key, double absent) {
        return has(key) ? number(key) : absent;
    }

    int count(String key, int absent) {
        return has(key)
                ? value(
                                key,
                                node -> node.canConvertToExactIntegral() && node.canConvertToInt(),
                                "a whole number below 2^31")
                        .asInt()
                : absent;
    }

    /** An absent array is empty. */
    List<ModelFields> objects(String key, List<String> keys) {
        if (!has(key)) {
            return List.of();
        }
        JsonNode array = value(key, JsonNode::isArray, "an array");
        return IntStream.range(0, array.size())
                .mapToObj(i -> new ModelFields(array.get(i), key + "[" + i + "]", keys))
                .toList();
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(prefix + otherwise);
        }
    }

    private JsonNode value(String key, Predicate<JsonNode> fits, String kind) {
        require(has(key), Messages.quote(key) + " is missing");
        require(fits.test(object.get(key)), Messages.quote(key) + " must be " + kind);
        return object.get(key);
    }
}
