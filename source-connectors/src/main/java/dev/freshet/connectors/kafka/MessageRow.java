package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.freshet.connectors.kafka.ConnectValues.Meaning;
import dev.freshet.formats.json.JsonRowReader;
import dev.freshet.formats.json.JsonSlice;
import dev.freshet.formats.values.ColumnReader;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.HexBytes;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One row of a message: a JSON object that is read as in a file, but for what Connect and Debezium mean by its values. */
final class MessageRow {
    /** Changes that are being gathered, with a reader into each of their columns. */
    record Target(ChangesBuilder changes, ColumnReader[] columns) {}

    /** Connect writes bytes in Base64 unless told otherwise, and a shorter value may look hexadecimal by chance. */
    private static final int SHORTEST_HEX_OF_CONNECT = 16;

    private final JsonRowReader reader;
    private final ColumnSlots slots;
    private final RecordCells cells;
    private final ConnectValues connect;
    private final int[] keyColumns;
    private final BitSet isKey = new BitSet();
    private final BitSet unavailable = new BitSet();
    private final BitSet respelled = new BitSet();
    private final ByteWriter key = new ByteWriter();
    private @Nullable Map<String, Meaning> meanings;

    MessageRow(SourceSpec source, FileFormat format, ZoneId zone) {
        this.reader = new JsonRowReader(source, format, zone);
        this.slots = reader.slots();
        this.cells = reader.cells();
        this.connect = new ConnectValues(slots, format.timeUnits().keySet());
        this.keyColumns = source.schema().indexesOf(source.key());
        Arrays.stream(keyColumns).forEach(isKey::set);
    }

    JsonRowReader reader() {
        return reader;
    }

    Target target(ChangesBuilder changes) {
        return new Target(changes, reader.readersInto(changes));
    }

    /** Takes the next object, with what its schema says of its members. No meanings: it is plain JSON, not Connect's. */
    void read(JsonSlice object, @Nullable Map<String, Meaning> memberMeanings) {
        reader.split(object);
        meanings = memberMeanings;
        unavailable.clear();
        respelled.clear();
        boolean lacksColumn = false;
        for (int column = 0; column < slots.columns(); column++) {
            if (UnavailableValue.is(cells.bytes(column), cells.start(column), cells.end(column), isJson(column))) {
                unavailable.set(column);
            }
            lacksColumn |= reader.path(column) == null;
        }
        if (lacksColumn) {
            findUnavailableParents(object);
        }
    }

    /** Whether the source has a key, and this row a value in each of its columns. */
    boolean hasKey() {
        for (int column : keyColumns) {
            if (!cells.hasValue(column) || unavailable.get(column)) {
                return false;
            }
        }
        return keyColumns.length > 0;
    }

    /** The key as the message spells it. It is overwritten by the next call. */
    ByteWriter spelledKey() {
        key.clear();
        for (int column : keyColumns) {
            key.writeInt(cells.end(column) - cells.start(column))
                    .write(cells.bytes(column), cells.start(column), cells.end(column));
        }
        return key;
    }

    long keyHash() {
        return KeyIndex.hash(spelledKey().array(), key.size());
    }

    /** Gives the open row its values. One that Debezium left out can only be kept if the row {@code mayBeStored}. */
    void appendRow(Target target, boolean mayBeStored) {
        for (int column = 0; column < slots.columns(); column++) {
            if (!unavailable.get(column)) {
                respell(column);
                target.columns()[column].read(cells);
            } else if (mayBeStored && !isKey.get(column)) {
                target.changes().markUnchanged(column);
            } else {
                throw leftOut(column);
            }
        }
    }

    /** Connect's values other than the key are those of before, and would date the delete wrongly. */
    void appendDelete(Target target) {
        appendKeyAnd(meanings == null, target);
    }

    void appendKey(Target target) {
        appendKeyAnd(false, target);
    }

    private void appendKeyAnd(boolean others, Target target) {
        for (int column = 0; column < slots.columns(); column++) {
            if (isKey.get(column) && unavailable.get(column)) {
                throw leftOut(column);
            } else if (isKey.get(column) || (others && !unavailable.get(column))) {
                respell(column);
                target.columns()[column].readOfDelete(cells);
            } else {
                target.columns()[column].appendNull();
            }
        }
    }

    private void respell(int column) {
        if (respelled.get(column) || cells.start(column) == cells.end(column)) {
            return;
        }
        try {
            if (slots.type(column).kind() == Type.Kind.BYTES
                    && (meanings == null || cells.end(column) - cells.start(column) >= SHORTEST_HEX_OF_CONNECT)) {
                HexBytes.respellIfShown(cells, column);
            } else if (meanings != null) {
                String path = reader.path(column);
                connect.respell(
                        cells, column, path == null ? Meaning.UNKNOWN : meanings.getOrDefault(path, Meaning.UNKNOWN));
            }
            respelled.set(column);
        } catch (BadValueException e) {
            throw new BadValueException(slots.name(column) + ": " + e.reason());
        }
    }

    /** The placeholder stands for a whole hstore, and so for each column that reads a member of it. */
    private void findUnavailableParents(JsonSlice object) {
        if (new String(object.bytes(), object.from(), object.to() - object.from(), ISO_8859_1)
                .contains(UnavailableValue.TEXT)) {
            object.members().forEach((name, value) -> {
                if (value.isObject() && UnavailableValue.is(value.bytes(), value.from(), value.to(), true)) {
                    slots.columnsWithin(name)
                            .filter(column -> reader.path(column) == null)
                            .forEach(unavailable::set);
                }
            });
        }
    }

    private boolean isJson(int column) {
        return slots.type(column).kind() == Type.Kind.JSON;
    }

    private BadValueException leftOut(int column) {
        return new BadValueException(slots.name(column) + ": Debezium left the value out, and none is stored under this"
                + " row's key; set REPLICA IDENTITY FULL on the table");
    }
}
