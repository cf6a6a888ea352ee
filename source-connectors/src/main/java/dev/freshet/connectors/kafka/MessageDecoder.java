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
import java.util.Arrays;
import java.util.HashMap;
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
public final class MessageDecoder {
    private static final int LONGEST_SHOWN_BYTES = 64 << 10;
    private static final int REMEMBERED_NAMES = 10_000;
    private static final Pattern WORD_BREAKS = Pattern.compile("[\\s_-]+");

    /**
     * A message, in no library's types.
     *
     * @param value null for a tombstone
     * @param timestampMillis negative if it has none
     */
    public record Message(byte @Nullable [] key, byte @Nullable [] value, long timestampMillis, long offset) {}

    /** A row's members, and what their schema says of them. No meanings: they are plain JSON, and not Connect's. */
    private record Row(Map<String, Json> members, @Nullable Map<String, Meaning> meanings) {}

    private final SourceSpec source;
    private final Map<String, ChronoUnit> timeUnits;
    private final TextParser parser;
    private final Map<String, Integer> columnsByName = new HashMap<>();
    private Json lastSchema = Json.NULL;
    private Map<String, Meaning> lastMeanings = Map.of();
    private byte @Nullable [] lastDeletedKey;

    public MessageDecoder(SourceSpec source, ZoneId zone, Map<String, ChronoUnit> timeUnits) {
        this.source = source;
        this.timeUnits = timeUnits;
        this.parser = new TextParser(zone);
    }

    /** Adds what the message means, which may be nothing. Its offset stands for the line. */
    public void decode(Message message, ChangesBuilder changes) {
        long micros = message.timestampMillis() < 0 ? ChangesBuilder.UNKNOWN : message.timestampMillis() * 1_000;
        byte[] value = message.value();
        try {
            if (value != null) {
                change(unwrapped(Json.parse(text(value))), micros, message, changes);
            } else if (source.isKeyed() && (lastDeletedKey == null || !Arrays.equals(message.key(), lastDeletedKey))) {
                add(Op.DELETE, key(message), micros, message, changes);
            }
        } catch (BadValueException e) {
            byte[] shown = value != null ? value : Objects.requireNonNullElse(message.key(), new byte[0]);
            changes.refuseRow(new UnreadableRow(
                    message.offset(),
                    e.reason(),
                    new String(shown, 0, Math.min(shown.length, LONGEST_SHOWN_BYTES), UTF_8)));
        }
    }

    private void change(Row row, long micros, Message message, ChangesBuilder changes) {
        Map<String, Json> members = row.members();
        lastDeletedKey = null;
        boolean isEnvelope = members.containsKey("op")
                && Stream.of("before", "after").anyMatch(image -> members.containsKey(image) && column(image) < 0);
        if (!isEnvelope) {
            Json time = members.getOrDefault(Names.SOURCE_TIME, Json.NULL);
            add(plainOp(members), row, time.isNull() ? micros : instant(time.text()), message, changes);
            return;
        }
        String op = members.getOrDefault("op", Json.NULL).text();
        long committed = commitMicros(members).orElse(micros);
        switch (op) {
            case "c", "r" -> add(Op.INSERT, image(row, "after"), committed, message, changes);
            case "u" -> add(Op.UPDATE, image(row, "after"), committed, message, changes);
            case "d" -> {
                Row before = image(row, "before");
                add(Op.DELETE, before.members().isEmpty() ? key(message) : before, committed, message, changes);
                // The tombstone that follows adds nothing, and its key need not be JSON.
                lastDeletedKey = message.key();
            }
            default ->
                throw new BadValueException(
                        op.equals("t")
                                ? "a truncate is not applied; send the source as a snapshot"
                                : "op: " + quote(op) + " is not c, r, u or d");
        }
    }

    private void add(Op op, Row row, long micros, Message message, ChangesBuilder changes) {
        if (op != Op.INSERT && !source.isKeyed()) {
            throw new BadValueException("source " + source.name() + " has no key, so it takes no " + op);
        }
        String[] names = new String[source.schema().size()];
        for (String name : row.members().keySet()) {
            int column = column(name);
            if (column >= 0 && (names[column] == null || source.schema().has(name))) {
                names[column] = name;
            }
        }
        if (Stream.of(names).allMatch(Objects::isNull)) {
            throw new BadValueException("the message is no JSON object that names a column of " + source.name());
        }
        for (int column = 0; column < names.length; column++) {
            Field field = source.schema().field(column);
            // An envelope's other values are those of before, and would date the delete wrongly.
            boolean needed = op != Op.DELETE
                    || source.key().contains(field.name())
                    || (row.meanings() == null && field.type().isTemporal() && names[column] != null);
            try {
                append(needed ? names[column] : null, row, field, needed && !field.nullable(), changes.column(column));
            } catch (BadValueException e) {
                throw new BadValueException(field.name() + ": " + e.reason());
            }
        }
        changes.endRow(op, Domain.contains(Type.INSTANT, micros) ? micros : ChangesBuilder.UNKNOWN, message.offset());
    }

    private void append(@Nullable String name, Row row, Field field, boolean required, ColumnBuilder column) {
        Json value = name == null ? Json.NULL : row.members().getOrDefault(name, Json.NULL);
        if (value.isNull() || (value.text().isEmpty() && !column.type().isVariableWidth())) {
            if (required) {
                throw new BadValueException("a value is required");
            }
            column.appendNull();
        } else {
            Map<String, Meaning> meanings = row.meanings();
            parser.append(
                    spelling(value, meanings == null ? null : meanings.getOrDefault(name, Meaning.UNKNOWN), field),
                    column);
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
            return ConnectValues.time(value, unit, type) + (type.kind() == Type.Kind.INSTANT ? "Z" : "");
        } else if (isBareCount && meaning != null) {
            // A reject would move the offsets past every message of the topic, though only a setting is missing.
            throw new FreshetException(
                    Fault.USAGE,
                    "source " + source.name() + ": " + field.name() + " comes as a number, " + quote(value.text())
                            + ", with no schema to say what it counts; under kafka, set time_units: {" + field.name()
                            + ": millis}, or micros or nanos");
        }
        return meaning == null ? value.text() : ConnectValues.spelling(value, meaning, type);
    }

    /** The members of an object, or of its payload if it is wrapped with a schema. */
    private Row unwrapped(Json value) {
        Map<String, Json> members = value.members();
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
            return unwrapped(Json.parse(text));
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
