package dev.freshet.connectors.kafka;

import static dev.freshet.records.Messages.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.kafka.ConnectValues.Meaning;
import dev.freshet.connectors.kafka.MessageRow.Target;
import dev.freshet.formats.input.ByteSearch;
import dev.freshet.formats.json.JsonSlice;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.pack.QuickParser;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns messages into a source's changes. A message is a tombstone or holds JSON objects, each of which is a row, or
 * Debezium's envelope with or without its schema. What cannot be read becomes an unreadable row. For one thread.
 */
final class MessageDecoder {
    /** The most rows that one event adds. */
    static final int MOST_ROWS = 2;

    private static final int LONGEST_SHOWN_BYTES = 64 << 10;
    private static final int MICROS_PER_MILLI = 1_000;
    /** The names, in their quotes, of the members that may make an object more than a plain row. */
    private static final byte[][] MARKS = Stream.of("\"op\"", "\"payload\"", "\"__deleted\"")
            .map(name -> name.getBytes(UTF_8))
            .toArray(byte[][]::new);
    /** The members of an envelope's {@code source} that name its table. */
    private static final List<String> TABLE_NAME = List.of("name", "db", "schema", "table");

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

    /** Takes a message's events in order. Each is valid only during the call. */
    interface EventSink {
        void accept(Event event) throws InterruptedException;
    }

    private enum Kind {
        CHANGE,
        /** The delete of an old key, and then the row with its new one. */
        KEY_CHANGE,
        TRUNCATE,
        UNREADABLE
    }

    /** What a tombstone, or one object of a message, means. */
    final class Event {
        private final Message message;
        /** Null unless the message has several. */
        private final @Nullable JsonSlice object;

        private Kind kind = Kind.UNREADABLE;
        private Op op = Op.INSERT;
        private long micros;
        private String fault = "";

        private Event(Message message, @Nullable JsonSlice object) {
            this.message = message;
            this.object = object;
            this.micros = microsOr(message.timestampMillis(), ChangesBuilder.UNKNOWN);
        }

        boolean isTruncate() {
            return kind == Kind.TRUNCATE;
        }

        long sourceMicros() {
            return micros;
        }

        /** A hash of each of the source's keys that it changes, as it spells them. */
        long[] keyHashes() {
            return switch (kind) {
                case CHANGE -> source.isKeyed() ? new long[] {row.keyHash()} : new long[0];
                case KEY_CHANGE -> new long[] {before.keyHash(), row.keyHash()};
                case TRUNCATE, UNREADABLE -> new long[0];
            };
        }

        /** Adds its rows, with the offset for their line. Returns false if it has added an unreadable row. */
        boolean addTo(Target target) {
            if (kind == Kind.UNREADABLE || kind == Kind.TRUNCATE) {
                return refuse(fault, target.changes());
            }
            try {
                boolean hasNewKey = kind == Kind.KEY_CHANGE && addKeyOf(before, target);
                if (op == Op.DELETE) {
                    row.appendDelete(target);
                } else {
                    row.appendRow(target, source.isKeyed() && !message.followsDelete());
                }
                if (hasNewKey) {
                    target.changes().endRowWithNewKey(micros, message.offset());
                } else {
                    target.changes().endRow(op, micros, message.offset());
                }
                return true;
            } catch (BadValueException e) {
                return refuse(e.reason(), target.changes());
            }
        }

        /** Adds a row that holds only the key of an unreadable one. Returns false if that cannot be read either. */
        boolean addKeyTo(Target keys) {
            if (kind != Kind.UNREADABLE && kind != Kind.TRUNCATE && addKeyOf(row, keys)) {
                return true;
            } else if (object != null) {
                return false;
            }
            try {
                readKey(message);
                return addKeyOf(row, keys);
            } catch (BadValueException noKey) {
                return false;
            }
        }

        /** Adds it as a delete. A key that does not fit its columns was never stored, so it needs none. */
        private boolean addKeyOf(MessageRow image, Target target) {
            try {
                image.appendKey(target);
                target.changes().endRow(Op.DELETE, micros, message.offset());
                return true;
            } catch (BadValueException neverStored) {
                target.changes().abandonRow();
                return false;
            }
        }

        private void change(Op made) {
            if (made != Op.INSERT && !source.isKeyed()) {
                throw needsKey(made.toString());
            }
            op = made;
            kind = Kind.CHANGE;
        }

        private Event unreadable(BadValueException cause) {
            kind = Kind.UNREADABLE;
            fault = cause.reason();
            return this;
        }

        private boolean refuse(String reason, ChangesBuilder changes) {
            byte[] whole =
                    message.value() != null ? message.value() : Objects.requireNonNullElse(message.key(), new byte[0]);
            JsonSlice shown = object != null ? object : new JsonSlice(whole, 0, whole.length);
            int length = Math.min(shown.to() - shown.from(), LONGEST_SHOWN_BYTES);
            changes.refuseRow(new UnreadableRow(
                    message.offset(), reason, new String(shown.bytes(), shown.from(), length, UTF_8)));
            return false;
        }
    }

    /**
     * An object, out of any wrapping with its schema.
     *
     * @param members may be left empty if none of them means anything to Kafka
     * @param meanings null for plain JSON, which is not Connect's
     */
    private record Payload(
            JsonSlice object,
            Map<String, JsonSlice> members,
            @Nullable Map<String, Meaning> meanings) {
        JsonSlice get(String name) {
            return members.getOrDefault(name, JsonSlice.NULL);
        }
    }

    private final SourceSpec source;
    private final MessageRow row;
    private final MessageRow before;
    private final ColumnSlots slots;
    /** Those of {@code before} and {@code after} that are no columns, and so show an envelope. */
    private final List<String> imageNames;

    private JsonSlice lastSchema = JsonSlice.NULL;
    /** All that came before the payload in the last object that had that schema, if the schema came first. */
    private @Nullable JsonSlice lastWrapping;

    private Map<String, Meaning> lastMeanings = Map.of();
    private @Nullable Map<String, JsonSlice> firstOrigin;
    private boolean hasSeveralTables;

    /**
     * By partition, the key of its last message, if that had a value and was a delete. The tombstone that follows such a
     * message adds nothing, and its key need not be the source's.
     */
    private final Map<Integer, byte[]> lastDeletedKeys = new HashMap<>();

    MessageDecoder(SourceSpec source, FileFormat format, ZoneId zone) {
        this.source = source;
        this.row = new MessageRow(source, format, zone);
        this.before = new MessageRow(source, format, zone);
        this.slots = row.reader().slots();
        this.imageNames = Stream.of("before", "after")
                .filter(name -> slots.find(name) == ColumnSlots.UNKNOWN)
                .toList();
    }

    Target target(ChangesBuilder changes) {
        return row.target(changes);
    }

    /** Takes a message apart. Give it each partition's messages in order. */
    void decode(Message message, EventSink sink) throws InterruptedException {
        byte[] lastDeletedKey = lastDeletedKeys.remove(message.partition());
        if (message.value() == null) {
            if (source.isKeyed() && (lastDeletedKey == null || !Arrays.equals(message.key(), lastDeletedKey))) {
                sink.accept(tombstone(message));
            }
            return;
        }
        Payload known;
        List<JsonSlice> objects;
        try {
            JsonSlice value = json(message.value());
            known = underLastSchema(value);
            objects = known != null ? List.of(value) : value.objects();
        } catch (BadValueException e) {
            sink.accept(new Event(message, null).unreadable(e));
            return;
        }
        for (JsonSlice object : objects) {
            Event event = new Event(message, objects.size() > 1 ? object : null);
            try {
                read(known != null ? known : unwrapped(object), event);
            } catch (BadValueException e) {
                event.unreadable(e);
            }
            if (objects.size() == 1 && event.op == Op.DELETE && message.key() != null) {
                lastDeletedKeys.put(message.partition(), message.key());
            }
            sink.accept(event);
        }
    }

    private Event tombstone(Message message) {
        Event event = new Event(message, null);
        try {
            readKey(message);
            event.change(Op.DELETE);
            return event;
        } catch (BadValueException e) {
            return event.unreadable(e);
        }
    }

    private void read(Payload payload, Event event) {
        if (isEnvelope(payload)) {
            readEnvelope(payload, event);
            return;
        }
        row.read(payload.object(), payload.meanings());
        event.micros = row.reader().sourceMicrosOr(event.micros);
        // Debezium's flattening transform marks a delete so.
        JsonSlice deleted = payload.members().get("__deleted");
        event.change(
                row.reader().op().orElse(deleted != null && deleted.text().equals("true") ? Op.DELETE : Op.INSERT));
    }

    private boolean isEnvelope(Payload payload) {
        if (!payload.members().containsKey("op")) {
            return false;
        }
        // A truncate may come with neither before nor after.
        return imageNames.stream().anyMatch(payload.members()::containsKey)
                || (payload.get("op").text().equals("t")
                        && slots.find("op") == ColumnSlots.UNKNOWN
                        && payload.get("source").members().containsKey("connector"));
    }

    private void readEnvelope(Payload envelope, Event event) {
        Map<String, JsonSlice> origin =
                envelope.get("source").members(name -> name.equals("ts_ms") || TABLE_NAME.contains(name));
        noteTable(origin);
        event.micros = microsOr(millis(origin), microsOr(millis(envelope.members()), event.micros));
        Map<String, Meaning> meanings = Objects.requireNonNullElse(envelope.meanings(), Map.of());
        String op = envelope.get("op").text();
        switch (op) {
            case "c", "r" -> {
                row.read(envelope.get("after"), meanings);
                event.change(Op.INSERT);
            }
            case "u" -> {
                event.change(Op.UPDATE);
                row.read(envelope.get("after"), meanings);
                event.kind = hasOtherKey(envelope.get("before"), meanings) ? Kind.KEY_CHANGE : Kind.CHANGE;
            }
            case "d" -> {
                if (envelope.get("before").members().isEmpty()) {
                    readKey(event.message);
                } else {
                    row.read(envelope.get("before"), meanings);
                }
                event.change(Op.DELETE);
            }
            case "t" -> truncate(event);
            default -> throw new BadValueException("op: " + quote(op) + " is not c, r, u, d or t");
        }
    }

    /** Whether an update changes the source's key. The row before may lack the key, or be absent. */
    private boolean hasOtherKey(JsonSlice image, Map<String, Meaning> meanings) {
        if (!image.isObject()) {
            return false;
        }
        try {
            before.read(image, meanings);
        } catch (BadValueException namesNoColumn) {
            return false;
        }
        ByteWriter old = before.spelledKey();
        ByteWriter key = row.spelledKey();
        return before.hasKey() && !Arrays.equals(old.array(), 0, old.size(), key.array(), 0, key.size());
    }

    private void truncate(Event event) {
        if (!source.isKeyed()) {
            throw needsKey("truncate");
        } else if (hasSeveralTables) {
            throw new BadValueException(
                    "a truncate is not applied, since the topic has rows of other tables; send the source as a snapshot");
        }
        event.kind = Kind.TRUNCATE;
        event.fault = "a truncate is not applied, since its place among other partitions' messages is not known; send"
                + " the source as a snapshot";
    }

    /** Shards may be routed to one topic, and the truncate of one must not delete the others' rows. */
    private void noteTable(Map<String, JsonSlice> origin) {
        if (firstOrigin == null) {
            firstOrigin = origin.isEmpty() ? null : origin;
            return;
        }
        for (String part : TABLE_NAME) {
            JsonSlice first = firstOrigin.get(part);
            hasSeveralTables |= first != null && !first.isWrittenAs(origin.getOrDefault(part, first));
        }
    }

    /** A schema is most of a message, and seldom changes. Null if the message needs a closer look. */
    private @Nullable Payload underLastSchema(JsonSlice value) {
        if (lastWrapping == null || !value.startsWith(lastWrapping) || value.bytes()[value.to() - 1] != '}') {
            return null;
        }
        JsonSlice payload = new JsonSlice(value.bytes(), lastWrapping.to() - lastWrapping.from(), value.to() - 1);
        try {
            return payload.isObject() ? new Payload(payload, payload.members(), lastMeanings) : null;
        } catch (BadValueException moreFollows) {
            return null;
        }
    }

    private Payload unwrapped(JsonSlice object) {
        if (!mayHaveMarks(object)) {
            return new Payload(object, Map.of(), null);
        }
        Map<String, JsonSlice> members = object.members();
        JsonSlice schema = members.get("schema");
        JsonSlice payload = members.get("payload");
        if (payload == null || members.size() > (schema == null ? 1 : 2) || (schema == null && namesColumn(object))) {
            return new Payload(object, members, null);
        } else if (schema != null && !schema.isWrittenAs(lastSchema)) {
            lastMeanings = ConnectValues.meanings(schema);
            lastSchema = schema;
            lastWrapping = schema.from() < payload.from()
                    ? new JsonSlice(object.bytes(), object.from(), payload.from())
                    : null;
        }
        return new Payload(payload, payload.members(), schema == null ? Map.of() : lastMeanings);
    }

    /** Most plain rows need not be parsed twice to learn that they are plain. */
    private static boolean mayHaveMarks(JsonSlice object) {
        byte[] bytes = object.bytes();
        int to = object.to();
        for (int at = object.from(); at < to; at = ByteSearch.indexOf(bytes, at + 1, to, (byte) '"')) {
            for (byte[] mark : MARKS) {
                if (bytes[at + 1] == mark[1]
                        && Arrays.equals(bytes, at, Math.min(to, at + mark.length), mark, 0, mark.length)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether a column reads the lone member {@code payload}, or one within it. */
    private boolean namesColumn(JsonSlice object) {
        if (!slots.anyStartsWith("payload")) {
            return slots.find("payload") != ColumnSlots.UNKNOWN;
        }
        try {
            row.reader().split(object);
            return true;
        } catch (BadValueException namesNone) {
            return false;
        }
    }

    /** An object of the key's columns; or, where there is one such column, its value as JSON or as bare text. */
    private void readKey(Message message) {
        if (message.key() == null) {
            throw new BadValueException("a delete needs the message's key");
        }
        JsonSlice key = json(message.key());
        if (key.isObject() || source.key().size() != 1) {
            Payload payload = unwrapped(key);
            row.read(payload.object(), payload.meanings());
            return;
        }
        byte[] name = source.key().get(0).getBytes(UTF_8);
        byte[] value = key.text().getBytes(UTF_8);
        ByteWriter object = new ByteWriter().writeByte('{');
        JsonStrings.quote(name, 0, name.length, object);
        JsonStrings.quote(value, 0, value.length, object.writeByte(':'));
        row.read(JsonSlice.of(object.writeByte('}').toByteArray()), null);
    }

    private BadValueException needsKey(String change) {
        return new BadValueException("source " + source.name() + " has no key, so it takes no " + change);
    }

    /** Negative unless there is a {@code ts_ms} after 1970, since a snapshot's may be 0. */
    private static long millis(Map<String, JsonSlice> members) {
        JsonSlice time = members.getOrDefault("ts_ms", JsonSlice.NULL);
        byte[] digits = time.text().getBytes(UTF_8);
        long millis = QuickParser.exact(digits, 0, digits.length, 0);
        return millis > 0 ? millis : -1;
    }

    private static long microsOr(long millis, long otherwise) {
        return millis >= 0
                        && millis < Long.MAX_VALUE / MICROS_PER_MILLI
                        && ValueDomain.contains(Type.INSTANT, millis * MICROS_PER_MILLI)
                ? millis * MICROS_PER_MILLI
                : otherwise;
    }

    private static JsonSlice json(byte[] bytes) {
        if (bytes.length > Limits.MAX_ROW_BYTES) {
            throw new BadValueException("the message is over the limit of " + Limits.MAX_ROW_BYTES + " bytes");
        } else if ((bytes.length > 0 && bytes[0] == 0) || !Utf8.isValid(bytes, 0, bytes.length)) {
            // A schema registry's framing starts with a zero byte.
            throw new BadValueException("the message is not UTF-8 text; Avro and Protobuf are not read");
        }
        return JsonSlice.of(bytes);
    }
}
