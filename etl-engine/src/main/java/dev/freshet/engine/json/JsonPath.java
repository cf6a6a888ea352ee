package dev.freshet.engine.json;

import static dev.freshet.engine.json.StoredJson.ABSENT;
import static dev.freshet.records.Messages.quote;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonNormalizer;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path of SQL/JSON, such as {@code $.a[0]."b c"[last]}, in lax mode: a name is sought in each element of an array, an
 * index takes any other value for an array of one, and what is missing is no error.
 */
public final class JsonPath {
    /** What {@link #find} returns where the path leads to more than one value. */
    public static final int SEVERAL = -2;

    private static final int MAX_STEPS = 1_000;

    private static final Pattern START = Pattern.compile("\\s*(?:lax\\s+)?\\$\\s*");
    private static final Pattern STEP = Pattern.compile("""
            (?x) (?: \\. \\s* (?: (?<name> [\\p{L}\\p{M}\\p{N}_$]++ ) | (?<quoted> " (?: [^"\\\\] | \\\\. )*+ " ) )
                   | \\[ \\s* (?: (?<index> \\d{1,9} ) | last (?: \\s* - \\s* (?<back> \\d{1,9} ) )? ) \\s* ]
                 ) \\s*""");

    /**
     * One accessor.
     *
     * @param name a member's name as it is stored, or null for an index
     * @param index from 0 for the first element, or from -1 for the last
     */
    @SuppressWarnings("ArrayRecordComponent") // Steps are never compared.
    private record Step(byte @Nullable [] name, int index) {}

    private final Step[] steps;

    private JsonPath(List<Step> steps) {
        this.steps = steps.toArray(Step[]::new);
    }

    /** Throws {@link BadValueException} for text that is no path. */
    public static JsonPath parse(String path) {
        Matcher matcher = START.matcher(path);
        if (!matcher.lookingAt()) {
            throw new BadValueException(quote(path) + " is no JSON path; start it with $, as in '$.items[0].sku'");
        }
        List<Step> steps = new ArrayList<>();
        for (int at = matcher.end(); at < path.length(); at = matcher.end()) {
            if (!matcher.usePattern(STEP).region(at, path.length()).lookingAt() || steps.size() == MAX_STEPS) {
                throw new BadValueException("the JSON path cannot go on with " + quote(path.substring(at))
                        + "; write .name, .\"any name\", [0] or [last], or use an unnest step for all elements");
            }
            steps.add(step(matcher));
        }
        return new JsonPath(steps);
    }

    /** The offset of the value to which the path leads from this one; else {@link StoredJson#ABSENT} or {@link #SEVERAL}. */
    public int find(byte[] json, int value) {
        return find(json, value, 0);
    }

    private int find(byte[] json, int from, int firstStep) {
        int value = from;
        for (int step = firstStep; step < steps.length && value != ABSENT; step++) {
            byte[] name = steps[step].name();
            if (name == null) {
                value = element(json, value, steps[step].index());
            } else if (StoredJson.isArray(json, value)) {
                return findInEach(json, value, step);
            } else {
                value = StoredJson.isObject(json, value) ? StoredJson.member(json, value, name) : ABSENT;
            }
        }
        return value;
    }

    private int findInEach(byte[] json, int array, int step) {
        int found = ABSENT;
        for (int at = StoredJson.firstElement(json, array); at != ABSENT; at = StoredJson.sibling(json, at)) {
            int match = StoredJson.isObject(json, at) ? find(json, at, step) : ABSENT;
            if (match != ABSENT && found != ABSENT) {
                return SEVERAL;
            } else if (match != ABSENT) {
                found = match;
            }
        }
        return found;
    }

    private static int element(byte[] json, int value, int index) {
        if (!StoredJson.isArray(json, value)) {
            return index == 0 || index == -1 ? value : ABSENT;
        }
        return StoredJson.element(json, value, index < 0 ? StoredJson.length(json, value) + index : index);
    }

    private static Step step(Matcher parts) {
        if (parts.group("name") != null) {
            return member('"' + parts.group("name") + '"');
        } else if (parts.group("quoted") != null) {
            return member(parts.group("quoted"));
        } else if (parts.group("index") != null) {
            return new Step(null, Integer.parseInt(parts.group("index")));
        }
        return new Step(null, -1 - (parts.group("back") == null ? 0 : Integer.parseInt(parts.group("back"))));
    }

    private static Step member(String quotedName) {
        ByteWriter written = new ByteWriter();
        Utf8.write(quotedName, written);
        ByteWriter stored = new ByteWriter();
        JsonNormalizer.normalize(written.array(), 0, written.size(), stored);
        return new Step(stored.toByteArray(), 0);
    }
}
