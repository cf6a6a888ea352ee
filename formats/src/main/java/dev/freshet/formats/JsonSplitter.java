package dev.freshet.formats;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.type.BadValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Splits a line that holds a JSON object. Numbers, objects and arrays stay as the text that they were written in. */
final class JsonSplitter implements Splitter {
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    private static final int MAX_REMEMBERED_NAMES = 4_096;

    /**
     * What a member's name stands for.
     *
     * @param resembles the slot that an unknown name may be a misspelling of
     */
    private record Meaning(int slot, int resembles) {}

    private final Slots slots;
    private final boolean mayBeWindows1252;
    private final Map<String, Meaning> meanings = new LinkedHashMap<>();
    private final BitSet given = new BitSet();
    private final List<String> suspects = new ArrayList<>();

    JsonSplitter(Slots slots, boolean mayBeWindows1252) {
        this.slots = slots;
        this.mayBeWindows1252 = mayBeWindows1252;
    }

    boolean hasSeenColumn() {
        return meanings.values().stream().anyMatch(meaning -> meaning.slot() != Slots.UNKNOWN);
    }

    List<String> unknownNames() {
        return meanings.keySet().stream()
                .filter(name -> meaning(name).slot() == Slots.UNKNOWN)
                .toList();
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, Cells cells) {
        if (!Utf8.isValid(bytes, from, to)) {
            byte[] utf8 = Windows1252.toUtf8(bytes, from, to, mayBeWindows1252);
            return split(utf8, 0, utf8.length, cells);
        }
        cells.reset(bytes, slots.count());
        try (JsonParser json = JSON.createParser(bytes, from, to - from)) {
            if (json.nextToken() == null) {
                return false;
            } else if (!json.isExpectedStartObjectToken()) {
                throw new BadValueException("the line is not a JSON object");
            }
            readMembers(json, from, cells);
            if (json.nextToken() != null) {
                throw new BadValueException("more follows the JSON object on its line");
            }
        } catch (JsonProcessingException e) {
            throw new BadValueException("the line is not valid JSON: " + firstClause(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        checkNames();
        return true;
    }

    private void readMembers(JsonParser json, int lineStart, Cells cells) throws IOException {
        given.clear();
        suspects.clear();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            Meaning meaning = meaning(name);
            json.nextToken();
            if (meaning.slot() == Slots.UNKNOWN) {
                json.skipChildren();
                if (meaning.resembles() != Slots.UNKNOWN) {
                    suspects.add(name);
                }
            } else if (given.get(meaning.slot())) {
                throw new BadValueException(slots.name(meaning.slot()) + ": the object names it twice");
            } else {
                given.set(meaning.slot());
                readValue(json, lineStart, meaning.slot(), cells);
            }
        }
    }

    private void readValue(JsonParser json, int lineStart, int slot, Cells cells) throws IOException {
        JsonToken token = json.currentToken();
        if (token.isStructStart()) {
            int from = lineStart + (int) json.currentTokenLocation().getByteOffset();
            int to = lineStart + (int) json.skipChildren().currentLocation().getByteOffset();
            cells.set(slot, from, to, Cells.Form.QUOTED);
        } else if (token != JsonToken.VALUE_NULL) {
            int from = cells.buffer().size();
            CharBuffer text = CharBuffer.wrap(json.getTextCharacters(), json.getTextOffset(), json.getTextLength());
            try {
                Utf8.write(text, cells.buffer());
            } catch (BadValueException e) {
                throw new BadValueException(slots.name(slot) + ": " + e.reason());
            }
            cells.setBuffered(slot, from, token.isNumeric() ? Cells.Form.NUMBER : Cells.Form.QUOTED);
        }
    }

    private void checkNames() {
        for (String name : suspects) {
            int meant = meaning(name).resembles();
            if (!given.get(meant)) {
                throw new BadValueException(slots.describeMisspelling(name, meant));
            }
        }
        if (given.isEmpty()) {
            throw new BadValueException("the object names none of the source's columns");
        }
    }

    private Meaning meaning(String name) {
        Meaning meaning = meanings.get(name);
        if (meaning == null) {
            int slot = slots.find(name);
            meaning = new Meaning(slot, slot == Slots.UNKNOWN ? slots.misspelt(name, any -> true) : Slots.UNKNOWN);
            if (meanings.size() < MAX_REMEMBERED_NAMES) {
                meanings.put(name, meaning);
            }
        }
        return meaning;
    }

    /** Jackson goes on to advise on its own settings, which users cannot reach. */
    private static String firstClause(JsonProcessingException failure) {
        return Messages.printable(failure.getOriginalMessage().split(": | \\(for | \\(start marker|, from `", 2)[0]);
    }
}
