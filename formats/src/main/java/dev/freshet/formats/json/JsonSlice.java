package dev.freshet.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.json.JsonScanner.Shape;
import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Where some JSON lies among bytes. It serves to find rows within whatever wraps them. */
public record JsonSlice(byte[] bytes, int from, int to) {
    public static final JsonSlice NULL = of("null".getBytes(UTF_8));

    /** A copy, with the room after it that searches need. */
    public static JsonSlice of(byte[] json) {
        return new JsonSlice(Arrays.copyOf(json, json.length + ByteSearch.PADDING), 0, json.length);
    }

    public boolean isObject() {
        return from < to && bytes[from] == '{';
    }

    public boolean isString() {
        return from < to && bytes[from] == '"';
    }

    public boolean isWrittenAs(JsonSlice other) {
        return Arrays.equals(bytes, from, to, other.bytes, other.from, other.to);
    }

    public boolean startsWith(JsonSlice start) {
        int length = start.to - start.from;
        return length <= to - from && start.isWrittenAs(new JsonSlice(bytes, from, from + length));
    }

    /** A string's characters; any other value as it is written. */
    public String text() {
        if (!isString()) {
            return new String(bytes, from, to - from, UTF_8);
        } else if (ByteSearch.indexOfEither(bytes, from + 1, to, (byte) '"', (byte) '\\') == to - 1
                && bytes[to - 1] == '"') {
            return new String(bytes, from + 1, to - from - 2, UTF_8);
        }
        try (JsonParser json = LenientJson.parser(bytes, from, to)) {
            return json.nextTextValue();
        } catch (IOException e) {
            throw notJson();
        }
    }

    /** The objects of an array, or those that are run together. As in a file, their members are not yet checked. */
    public List<JsonSlice> objects() {
        if (isOneObjectAtMost()) {
            return List.of(this);
        }
        int first = JsonScanner.skipSeparators(bytes, from, to, Shape.LINES);
        Shape shape = first < to && bytes[first] == '[' ? Shape.ARRAY : Shape.SEQUENCE;
        JsonScanner scanner = new JsonScanner((byte) '\n', shape, false);
        List<JsonSlice> objects = new ArrayList<>(1);
        try {
            for (int at = from, last; at <= to; at = last + 1) {
                last = scanner.findEnd(bytes, at, to, true);
                if (last == RecordScanner.NO_RECORD) {
                    break;
                }
                objects.add(
                        new JsonSlice(bytes, JsonScanner.skipSeparators(bytes, at, to, shape), Math.min(to, last + 1)));
            }
        } catch (UnusableFileException e) {
            throw shape == Shape.ARRAY
                    ? new BadValueException("the message is not a whole array of JSON objects")
                    : notJson();
        }
        if (objects.isEmpty() && shape != Shape.ARRAY) {
            throw notJson();
        }
        return objects;
    }

    /** By their exact names. There are none unless it is an object. */
    public Map<String, JsonSlice> members() {
        return members(name -> true);
    }

    /** Only those that are wanted, which takes less time. */
    public Map<String, JsonSlice> members(Predicate<String> wanted) {
        if (!isObject()) {
            return Map.of();
        }
        Map<String, JsonSlice> members = new HashMap<>();
        try (JsonParser json = LenientJson.parser(bytes, from, to)) {
            json.nextToken();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (!wanted.test(name)) {
                    json.skipChildren();
                    continue;
                }
                int start = from + (int) json.currentTokenLocation().getByteOffset();
                json.skipChildren().finishToken();
                int end = from + (int) json.currentLocation().getByteOffset();
                if (members.put(name, new JsonSlice(bytes, start, end)) != null) {
                    throw new BadValueException("the message names " + Messages.quote(name) + " twice");
                }
            }
            if (json.nextToken() != null) {
                throw notJson();
            }
        } catch (IOException e) {
            throw notJson();
        }
        return members;
    }

    /** A quick test that most messages pass: they lie in braces, and no brace opens right after one has closed. */
    private boolean isOneObjectAtMost() {
        if (!isObject() || bytes[to - 1] != '}') {
            return false;
        }
        for (int at = from; at < to; ) {
            int closing = ByteSearch.indexOf(bytes, at, to, (byte) '}');
            at = JsonScanner.skipSeparators(bytes, closing + 1, to, Shape.SEQUENCE);
            if (at < to && bytes[at] == '{') {
                return false;
            }
        }
        return true;
    }

    private static BadValueException notJson() {
        return new BadValueException("the message is not JSON");
    }
}
