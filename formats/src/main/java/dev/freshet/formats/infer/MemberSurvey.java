package dev.freshet.formats.infer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.formats.json.LenientJson;
import dev.freshet.records.type.Limits;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The members of a file's JSON objects, nested ones included, as the paths of its columns. */
final class MemberSurvey {
    /** An object with more names than this is keyed by data, such as by ids, and stays one value. */
    private static final int MOST_NESTED_NAMES = 100;

    private static final int DEEPEST = 8;

    private final Map<String, MemberSurvey> members = new LinkedHashMap<>();
    private final int depth;
    private boolean anyScalar;
    private boolean anyStructure;
    /** Whether its values cannot be spread over columns. */
    private boolean whole;

    MemberSurvey() {
        this(0);
    }

    private MemberSurvey(int depth) {
        this.depth = depth;
    }

    /** Takes in a record, unless it is no well-formed object. The trial load reports those. */
    void add(byte[] bytes, int from, int to) {
        try (JsonParser json = LenientJson.parser(bytes, from, to)) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                addMembers(json);
            }
        } catch (IOException malformed) {
            // The members before the fault have been noted, and that is all that it can tell.
        }
    }

    /** By path, in the order in which they were first seen, whether the column holds objects or arrays. */
    Map<String, Boolean> columns() {
        Map<String, Boolean> columns = new LinkedHashMap<>();
        members.forEach((name, member) -> member.collect(name, columns));
        return columns;
    }

    private void addMembers(JsonParser json) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            json.nextToken();
            // One name too many is enough to refuse the file, or to keep the object whole.
            if (members.size() > (depth == 0 ? Limits.MAX_COLUMNS : MOST_NESTED_NAMES)) {
                whole = true;
                json.skipChildren();
            } else {
                members.computeIfAbsent(name, unseen -> new MemberSurvey(depth + 1))
                        .addValue(json);
            }
        }
    }

    private void addValue(JsonParser json) throws IOException {
        JsonToken token = json.currentToken();
        anyStructure |= token.isStructStart();
        anyScalar |= token.isScalarValue() && token != JsonToken.VALUE_NULL;
        whole |= token == JsonToken.START_ARRAY || depth == DEEPEST;
        if (token == JsonToken.START_OBJECT && !whole) {
            addMembers(json);
        } else {
            json.skipChildren();
        }
    }

    private void collect(String path, Map<String, Boolean> columns) {
        if (whole || anyScalar || members.isEmpty()) {
            columns.put(path, anyStructure);
        } else {
            members.forEach((name, member) -> member.collect(path + "." + name, columns));
        }
    }
}
