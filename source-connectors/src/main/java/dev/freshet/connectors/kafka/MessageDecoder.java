package dev.freshet.connectors.kafka;

import static dev.freshet.records.Messages.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.connectors.kafka.ConnectValues.Meaning;
import dev.freshet.pipeline.Names;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.KeyIndex;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Domain;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages into a source's changes: a JSON object that is a row, Debezium's envelope with or without its schema,
 * or a tombstone. A message that cannot be read becomes an unreadable row. For one thread at a time.
 */
final class MessageDecoder {
    /** The most rows that one message adds. */
    static final int MOST_ROWS = 2;

    private static final int LONGEST_SHOWN_BYTES = 64 << 10;
    private static final int REMEMBERED_NAMES = 10_000;
    private static final Pattern WORD_BREAKS = Pattern.compile("[\\s_-]+");

    /**
     * A message, in no library's types.
     *
     * @param value null for a tombstone
     * @param timestampMillis negative if it has none
     * @param followsDelete whether it creates a row whose old key an earlier message has deleted
     */
    record Message(
            byte @Nullable [] key,
            byte @Nullable [] value,
            long timestampMillis,
            int partition,
            long offset,
            boolean followsDelete) {}

    /** What a message means: nothing, one change, or the delete of an old key and then the row with its new one. */
    final class Decoded {
        private final Message message;
        private final List<Change> meant;
        private final @Nullable String fault;

        private Decoded(Message message, List<Change> meant, @Nullable String fault) {
            this.message = message;
            this.meant = meant;
            this.fault = fault;
        }

        /** A hash of each of the source's keys that it changes, as it spells them. */
        long[] keyHashes() {
            long[] hashes = new long[keyColumns.length == 0 ? 0 : meant.size()];
            for (int index = 0; index < hashes.length; index++) {
                for (int column : keyColumns) {
                    byte[] text = meant.get(index).value(column).text().getBytes(UTF_8);
                    hashes[index] = 31 * hashes[index] + KeyIndex.hash(text, text.length);
                }
            }
            return hashes;
        }

        /** Adds its rows, with the offset for their line. Returns false if it has added an unreadable row. */
        boolean addTo(ChangesBuilder changes) {
            if (fault != null) {
                return refuse(fault, changes);
            }
            try {
                if (!meant.isEmpty()) {
                    boolean hasNewKey = meant.size() > 1 && deleteOldKey(changes);
                    add(meant.get(meant.size() - 1), hasNewKey, message, changes);
                }
                return true;
            } catch (BadValueException e) {
                return refuse(e.reason(), changes);
            }
        }

        /** An old key that does not fit its columns was never stored, so it needs no delete. */
        private boolean deleteOldKey(ChangesBuilder changes) {
            try {
                add(meant.get(0), false, message, changes);
                return true;
            } catch (BadValueException neverStored) {
                changes.abandonRow();
                return false;
            }
        }

        private boolean refuse(String reason, ChangesBuilder changes) {
            byte[] shown =
                    message.value() != null ? message.value() : Objects.requireNonNullElse(message.key(), new byte[0]);
            changes.refuseRow(new UnreadableRow(
                    message.offset(),
                    reason,
                    new String(shown, 0, Math.min(shown.length, LONGEST_SHOWN_BYTES), UTF_8)));
            return false;
        }
    }

    /** A row's members, and what their schema says of them. No meanings: they are plain JSON, and not Connect's. */
    private record Row(Map<String, Json> members, @Nullable Map<String, Meaning> meanings) {
        @Nullable
        Meaning meaning(@Nullable String name) {
            return meanings == null || name == null ? null : meanings.getOrDefault(name, Meaning.UNKNOWN);
        }
    }

    /** The names are those of the row's members, for each of the source's columns. */
    private record Change(Op op, Row row, List<@Nullable String> names, long micros) {
        Json value(int column) {
            String name = names.get(column);
            return name == null ? Json.NULL : row.members().getOrDefault(name, Json.NULL);
        }
    }

    private final SourceSpec source;
    private final Map<String, ChronoUnit> timeUnits;
    private final TextParser parser;
    private final int[] keyColumns;
    private final Map<String, Integer> columnsByName = new HashMap<>();
    private Json lastSchema = Json.NULL;
    private Map<String, Meaning> lastMeanings = Map.of();

    /**
     * By partition, the key of its last message, if that had a value and was a delete. The tombstone that follows such a
     * message adds nothing, and its key need not be the source's.
     */
    private final Map<Integer, byte[]> lastDeletedKeys = new HashMap<>();

    MessageDecoder(SourceSpec source, ZoneId zone, Map<String, ChronoUnit> timeUnits) {
        this.source = source;
        this.timeUnits = timeUnits;
        this.parser = new TextParser(zone);
        this.keyColumns = source.schema().indexesOf(source.key());
    }

    /** Takes a message apart. Give it each partition's messages in order. */
    Decoded decode(Message message) {
        try {
            List<Change> meant = changes(message);
            if (meant.size() == 1
                    && meant.get(0).op() == Op.DELETE
                    && message.value() != null
                    && message.key() != null) {
                lastDeletedKeys.put(message.partition(), message.key());
            }
            return new Decoded(message, meant, null);
        } catch (BadValueException e) {
            return new Decoded(message, List.of(), e.reason());
        }
    }

    /** Adds a row that holds only the message's key, if that is a key of the source. */
    void addKey(Message message, ChangesBuilder keys) {
        try {
            add(change(Op.DELETE, key(message), ChangesBuilder.UNKNOWN), false, message, keys);
        } catch (BadValueException noKey) {
            keys.abandonRow();
        }
    }

    private List<Change> changes(Message message) {
        long micros = message.timestampMillis() < 0 ? ChangesBuilder.UNKNOWN : message.timestampMillis() * 1_000;
        byte[] lastDeletedKey = lastDeletedKeys.remove(message.partition());
        if (message.value() == null) {
            return !source.isKeyed() || (lastDeletedKey != null && Arrays.equals(message.key(), lastDeletedKey))
                    ? List.of()
                    : List.of(change(Op.DELETE, key(message), micros));
        }
        Row row = unwrapped(text(message.value()));
        Map<String, Json> members = row.members();
        if (members.containsKey("op")
                && Stream.of("before", "after").anyMatch(image -> members.containsKey(image) && column(image) < 0)) {
            return envelope(row, commitMicros(members).orElse(micros), message);
        }
        Json time = members.getOrDefault(Names.SOURCE_TIME, Json.NULL);
        return List.of(change(plainOp(members), row, time.isNull() ? micros : instant(time.text())));
    }

    private List<Change> envelope(Row envelope, long micros, Message message) {
        String op = envelope.members().getOrDefault("op", Json.NULL).text();
        return switch (op) {
            case "c", "r" -> List.of(change(Op.INSERT, image(envelope, "after"), micros));
            case "u" -> update(image(envelope, "before"), image(envelope, "after"), micros);
            case "d" -> {
                Row before = image(envelope, "before");
                yield List.of(change(Op.DELETE, before.members().isEmpty() ? key(message) : before, micros));
            }
            default ->
                throw new BadValueException(
                        op.equals("t")
                                ? "a truncate is not applied; send the source as a snapshot"
                                : "op: " + quote(op) + " is not c, r, u or d");
        };
    }

    /** An update that changes the source's key deletes the old one first. The row before may lack the key, or be absent. */
    private List<Change> update(Row before, Row after, long micros) {
        Change update = change(Op.UPDATE, after, micros);
        Change delete = new Change(Op.DELETE, before, names(before), micros);
        return keyOf(delete)
                        .filter(old -> !keyOf(update).equals(Optional.of(old)))
                        .isPresent()
                ? List.of(delete, update)
                : List.of(update);
    }

    private Change change(Op op, Row row, long micros) {
        if (op != Op.INSERT && !source.isKeyed()) {
            throw new BadValueException("source " + source.name() + " has no key, so it takes no " + op);
        }
        List<@Nullable String> names = names(row);
        if (Collections.frequency(names, null) == names.size()) {
            throw new BadValueException("the message is no JSON object that names a column of " + source.name());
        }
        return new Change(op, row, names, micros);
    }

    private List<@Nullable String> names(Row row) {
        String[] names = new String[source.schema().size()];
        for (String name : row.members().keySet()) {
            int column = column(name);
            if (column >= 0 && (names[column] == null || source.schema().has(name))) {
                names[column] = name;
            }
        }
        return Arrays.asList(names);
    }

    /** The key's values as the message spells them; nothing if it lacks one, or the source has no key. */
    private Optional<List<String>> keyOf(Change change) {
        List<String> key = new ArrayList<>(keyColumns.length);
        for (int column : keyColumns) {
            Json value = change.value(column);
            if (value.isNull() || UnavailableValue.is(value)) {
                return Optional.empty();
            }
            key.add(value.text());
        }
        return key.isEmpty() ? Optional.empty() : Optional.of(key);
    }

    /** With a new key, it is the second half of an update, and the delete of the old key was added just before. */
    private void add(Change change, boolean hasNewKey, Message message, ChangesBuilder changes) {
        Row row = change.row();
        for (int column = 0; column < change.names().size(); column++) {
            Field field = source.schema().field(column);
            String name = change.names().get(column);
            // An envelope's other values are those of before, and would date the delete wrongly.
            boolean datesDelete = field.type().isTemporal() || source.isOrderedBy(field.name());
            boolean needed = change.op() != Op.DELETE
                    || source.key().contains(field.name())
                    || (row.meanings() == null && datesDelete && name != null);
            Json value = needed ? change.value(column) : Json.NULL;
            try {
                if (UnavailableValue.is(value)) {
                    requireStored(field, message);
                    changes.markUnchanged(column);
                } else {
                    append(value, row.meaning(name), field, needed && !field.nullable(), changes.column(column));
                }
            } catch (BadValueException e) {
                throw new BadValueException(field.name() + ": " + e.reason());
            }
        }
        long micros = Domain.contains(Type.INSTANT, change.micros()) ? change.micros() : ChangesBuilder.UNKNOWN;
        if (hasNewKey) {
            changes.endRowWithNewKey(micros, message.offset());
        } else {
            changes.endRow(change.op(), micros, message.offset());
        }
    }

    /** A value that Debezium left out can only be kept where the source has it stored under the row's key. */
    private void requireStored(Field field, Message message) {
        if (!source.isKeyed() || source.key().contains(field.name()) || message.followsDelete()) {
            throw new BadValueException("Debezium left the value out, and none is stored under this row's key; set"
                    + " REPLICA IDENTITY FULL on the table");
        }
    }

    private void append(Json value, @Nullable Meaning meaning, Field field, boolean required, ColumnBuilder column) {
        if (value.isNull() || (value.text().isEmpty() && !column.type().isVariableWidth())) {
            if (required) {
                throw new BadValueException("a value is required");
            }
            column.appendNull();
        } else {
            parser.append(spelling(value, meaning, field), column);
        }
    }

    /** No meaning: the value is plain JSON. */
    private String spelling(Json value, @Nullable Meaning meaning, Field field) {
        Type type = field.type();
        boolean isBareCount = value.kind() == JsonToken.VALUE_NUMBER_INT
                && type.isTemporal()
                && type.kind() != Type.Kind.DATE
                && (meaning == null || meaning.equals(Meaning.UNKNOWN));
        ChronoUnit unit = timeUnits.get(field.name());
        if (isBareCount && unit != null) {
            return ConnectValues.utcTime(value, unit, type);
        } else if (isBareCount && meaning != null) {
            // A reject would move the offsets past every message of the topic, though only a setting is missing.
            throw new FreshetException(
                    Fault.USAGE,
                    "source " + source.name() + ": " + field.name() + " comes as a number, " + quote(value.text())
                            + ", with no schema to say what it counts; under kafka, set time_units: {" + field.name()
                            + ": millis}, or micros or nanos");
        }
        if (meaning != null) {
            // Debezium sends a column of JSON as a string that holds its text.
            return ConnectValues.spelling(value, meaning, type);
        }
        return type.equals(Type.JSON) ? value.asJson() : value.text();
    }

    /** The members of an object, or of its payload if it is wrapped with a schema. */
    private Row unwrapped(String json) {
        Map<String, Json> members = Json.parseMembers(json);
        Json schema = members.get("schema");
        Json payload = members.get("payload");
        if (payload == null
                || members.size() > (schema == null ? 1 : 2)
                || (schema == null && column("payload") >= 0)) {
            return new Row(members, null);
        } else if (schema != null && !schema.equals(lastSchema)) {
            lastMeanings = ConnectValues.meanings(schema);
            lastSchema = schema;
        }
        return new Row(payload.members(), schema == null ? Map.of() : lastMeanings);
    }

    /** An object of the key's columns; or, where there is one such column, its value as JSON or as bare text. */
    private Row key(Message message) {
        if (message.key() == null) {
            throw new BadValueException("a delete needs the message's key");
        }
        String text = text(message.key());
        if (text.startsWith("{") || source.key().size() != 1) {
            return unwrapped(text);
        }
        Json value = text.startsWith("\"") ? Json.parse(text) : new Json(JsonToken.VALUE_STRING, text);
        return new Row(Map.of(source.key().get(0), value), null);
    }

    /** As in files, case and word breaks do not count. Negative if the source has no such column. */
    private int column(String name) {
        if (columnsByName.size() > REMEMBERED_NAMES) {
            columnsByName.clear();
        }
        return columnsByName.computeIfAbsent(
                name,
                unknown -> source.schema().has(name)
                        ? source.schema().indexOf(name)
                        : source.schema().names().stream()
                                .map(MessageDecoder::folded)
                                .toList()
                                .indexOf(folded(name)));
    }

    private long instant(String text) {
        ColumnBuilder time = new ColumnBuilder(Type.INSTANT, 1);
        parser.append(text, time);
        return time.build().getLong(0);
    }

    private static Row image(Row envelope, String which) {
        return new Row(
                envelope.members().getOrDefault(which, Json.NULL).members(),
                Objects.requireNonNullElse(envelope.meanings(), Map.of()));
    }

    private static Op plainOp(Map<String, Json> members) {
        Json op = members.getOrDefault(Names.OP, Json.NULL);
        if (op.isNull() || op.text().isEmpty()) {
            // Debezium's flattening transform marks a delete so.
            return members.getOrDefault("__deleted", Json.NULL).text().equals("true") ? Op.DELETE : Op.INSERT;
        }
        return Stream.of(Op.values())
                .filter(known -> known.name().equalsIgnoreCase(op.text()))
                .findAny()
                .orElseThrow(
                        () -> new BadValueException("_op: " + quote(op.text()) + " is not insert, update or delete"));
    }

    private static Optional<Long> commitMicros(Map<String, Json> envelope) {
        Json own = envelope.getOrDefault("source", Json.NULL).get("ts_ms");
        return Stream.of(own, envelope.getOrDefault("ts_ms", Json.NULL))
                .filter(time -> time.text().matches("[1-9][0-9]{0,14}"))
                .map(time -> Long.parseLong(time.text()) * 1_000)
                .findFirst();
    }

    private static String text(byte[] bytes) {
        if (bytes.length > Limits.MAX_ROW_BYTES) {
            throw new BadValueException("the message is over the limit of " + Limits.MAX_ROW_BYTES + " bytes");
        } else if (!Utf8.isValid(bytes, 0, bytes.length)) {
            throw new BadValueException("the message is not UTF-8 text; Avro and Protobuf are not read");
        }
        return new String(bytes, UTF_8);
    }

    private static String folded(String name) {
        return WORD_BREAKS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
