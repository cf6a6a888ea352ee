package dev.freshet.formats.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.formats.json.MemberPaths.Member;
import dev.freshet.formats.values.Cells;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.Slots;
import dev.freshet.formats.values.Splitter;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts the members of a JSON object in the cells of their slots. Numbers, objects and arrays stay as they were written. */
public final class JsonSplitter implements Splitter {
    /** Python writes NaN, which must not cost a row whose columns do not read it. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final MemberPaths paths;
    private final Slots slots;
    private final NullWords nulls;
    /** For each slot, the member that the last object gave it. */
    private final @Nullable Member[] given;

    /** By slot, what is wrong with its member. That costs the row only if no closer member follows. */
    private final Map<Integer, String> faults = new TreeMap<>();

    private boolean anyGiven;
    private int objectStart;

    public JsonSplitter(MemberPaths paths, NullWords nulls) {
        this.paths = paths;
        this.slots = paths.slots();
        this.nulls = nulls;
        this.given = new Member[slots.count()];
    }

    /** A parser of the JSON that this reads. */
    public static JsonParser parser(byte[] bytes, int from, int to) throws IOException {
        return JSON.createParser(bytes, from, to - from);
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, Cells cells) {
        if (!Utf8.isValid(bytes, from, to)) {
            throw new BadValueException("the row is not valid in the file's encoding; " + EncodingAudit.REMEDY);
        }
        cells.reset(bytes, slots.count());
        Arrays.fill(given, null);
        faults.clear();
        anyGiven = false;
        objectStart = from;
        try (JsonParser json = parser(bytes, from, to)) {
            if (json.nextToken() == null) {
                return false;
            } else if (!json.isExpectedStartObjectToken()) {
                throw new BadValueException("the row is not a JSON object");
            }
            readMembers(json, paths.root(), cells);
            if (json.nextToken() != null) {
                throw new BadValueException("more follows the JSON object");
            }
        } catch (JsonProcessingException e) {
            throw new BadValueException("the row is not valid JSON: " + firstClause(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!anyGiven) {
            throw new BadValueException("the object names none of the source's columns");
        } else if (!faults.isEmpty()) {
            int slot = faults.keySet().iterator().next();
            throw new BadValueException(slots.name(slot) + ": " + faults.get(slot));
        }
        return true;
    }

    /** The member that the last object gave a slot, if any. */
    public @Nullable Member given(int slot) {
        return given[slot];
    }

    private void readMembers(JsonParser json, Member parent, Cells cells) throws IOException {
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Member member = parent.child(name);
            JsonToken token = json.nextToken();
            boolean wanted = member.slot() != Slots.UNKNOWN && claim(member);
            if (token.isStructStart() || (wanted && token == JsonToken.VALUE_STRING && isJson(member.slot()))) {
                readAsWritten(json, member, wanted, cells);
            } else if (wanted) {
                readScalar(json, member.slot(), cells);
            } else {
                // An object that is null still names the columns within it.
                anyGiven |= token == JsonToken.VALUE_NULL && member.leadsToColumns();
            }
        }
    }

    private boolean claim(Member member) {
        int slot = member.slot();
        Member rival = given[slot];
        anyGiven = true;
        if (rival != null) {
            Member closer = paths.closer(rival, member);
            if (closer == null) {
                faults.put(slot, "the object names it twice");
            }
            if (!member.equals(closer)) {
                return false;
            }
            faults.remove(slot);
        }
        given[slot] = member;
        return true;
    }

    private void readAsWritten(JsonParser json, Member member, boolean wanted, Cells cells) throws IOException {
        int from = wanted ? objectStart + (int) json.currentTokenLocation().getByteOffset() : 0;
        if (json.isExpectedStartObjectToken() && member.leadsToColumns()) {
            readMembers(json, member, cells);
        } else {
            json.skipChildren().finishToken();
        }
        if (wanted) {
            int to = objectStart + (int) json.currentLocation().getByteOffset();
            cells.set(member.slot(), from, to, isJson(member.slot()) ? Cells.Form.CANONICAL : Cells.Form.QUOTED);
        }
    }

    private void readScalar(JsonParser json, int slot, Cells cells) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.VALUE_NULL || (json.isNaN() && nulls.contains(json.getText()))) {
            cells.set(slot, 0, 0, Cells.Form.BARE);
            return;
        } else if (json.isNaN()) {
            faults.put(
                    slot,
                    json.getText() + " is not a finite number; to read it" + " as NULL, set nulls: [" + json.getText()
                            + "] in the source's format");
            return;
        }
        int from = cells.buffer().size();
        CharBuffer text = CharBuffer.wrap(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
        try {
            Utf8.write(text, cells.buffer());
        } catch (BadValueException e) {
            faults.put(slot, e.reason());
        }
        cells.setBuffered(slot, from, token.isNumeric() ? Cells.Form.CANONICAL : Cells.Form.QUOTED);
    }

    private boolean isJson(int slot) {
        return slots.type(slot).kind() == Type.Kind.JSON;
    }

    /** Jackson goes on to advise on its own settings, which users cannot reach. */
    private static String firstClause(JsonProcessingException failure) {
        return Messages.printable(failure.getOriginalMessage().split(": | \\(for | \\(start marker|, from `", 2)[0]);
    }
}
