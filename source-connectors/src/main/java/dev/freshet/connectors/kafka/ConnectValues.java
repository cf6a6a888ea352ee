package dev.freshet.connectors.kafka;

import static dev.freshet.records.Messages.quote;

import dev.freshet.formats.json.JsonSlice;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordCells.Form;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.pack.QuickParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Respells, as a file would have them, the values that Kafka Connect's JSON converter writes for Debezium: decimals as
 * Base64, dates and times as counts, and JSON as a string that holds its text.
 */
final class ConnectValues {
    /** A count from 1970 in UTC. Debezium's own timestamps, of the same last name, count on a clock with no zone. */
    private static final String CONNECT_TIMESTAMP = "org.apache.kafka.connect.data.Timestamp";

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+={0,2}");
    private static final Pattern WITH_POINT = Pattern.compile("-?[0-9]+\\.[0-9]+");
    private static final int BASE64_GROUP = 4;

    /** What a schema says of one field. The name is the last part of that of its logical type. */
    record Meaning(String name, int scale, boolean isUtc) {
        /** That of a field with no schema. */
        static final Meaning UNKNOWN = new Meaning("?", 0, false);

        boolean isLogical() {
            return !name.isEmpty() && !equals(UNKNOWN);
        }
    }

    private final ColumnSlots slots;
    private final Set<String> timesWithUnits;
    /** The columns of numbers whose last string with no schema was Base64. */
    private final BitSet inBase64 = new BitSet();

    ConnectValues(ColumnSlots slots, Set<String> timesWithUnits) {
        this.slots = slots;
        this.timesWithUnits = timesWithUnits;
    }

    /** By the path of each field, from the schema of a row or of an envelope. */
    static Map<String, Meaning> meanings(JsonSlice schema) {
        return meanings(schema.members(), "");
    }

    /** Respells a cell that has a value, where it needs that. */
    void respell(RecordCells cells, int slot, Meaning meaning) {
        Type type = slots.type(slot);
        JsonSlice value = new JsonSlice(cells.bytes(slot), cells.start(slot), cells.end(slot));
        boolean isString = type.kind() == Type.Kind.JSON ? value.isString() : cells.form(slot) == Form.QUOTED;
        if (meaning.name().equals("VariableScaleDecimal") && value.isObject()) {
            Map<String, JsonSlice> parts = value.members();
            cells.setText(slot, decimal(text(parts, "value"), scale(parts)), Form.CANONICAL);
        } else if (meaning.name().equals("Decimal") && isString) {
            String unscaled = type.kind() == Type.Kind.JSON ? value.text() : cells.stripped(slot);
            cells.setText(slot, decimal(unscaled, meaning.scale()), Form.CANONICAL);
        } else if (isString && type.kind() == Type.Kind.JSON) {
            cells.setText(slot, value.text(), Form.QUOTED);
        } else if (isString && type.isNumber()) {
            respellDigits(cells, slot, meaning);
        } else if (!isString && (type.isTemporal() || meaning.isLogical()) && type.kind() != Type.Kind.JSON) {
            respellCount(cells, slot, meaning);
        }
    }

    private void respellCount(RecordCells cells, int slot, Meaning meaning) {
        Type type = slots.type(slot);
        long count = QuickParser.exact(cells.bytes(slot), cells.start(slot), cells.end(slot), 0);
        if (count == QuickParser.NOT_PLAIN) {
            // Nanoseconds have more digits than the quick way takes.
            try {
                count = Long.parseLong(cells.stripped(slot));
            } catch (NumberFormatException noCount) {
                return;
            }
        }
        ChronoUnit unit = switch (meaning.name()) {
            case "Date" -> ChronoUnit.DAYS;
            case "Timestamp" -> ChronoUnit.MILLIS;
            case "MicroTimestamp" -> ChronoUnit.MICROS;
            case "NanoTimestamp" -> ChronoUnit.NANOS;
            default -> null;
        };
        if (unit != null) {
            String zone = meaning.isUtc() && type.kind() == Type.Kind.INSTANT ? "Z" : "";
            cells.setText(slot, time(count, unit, type) + zone, Form.QUOTED);
        } else if (type.isTemporal() && !timesWithUnits.contains(slots.name(slot))) {
            if (type.kind() == Type.Kind.DATE) {
                cells.setText(slot, time(count, ChronoUnit.DAYS, type), Form.QUOTED);
            } else if (!meaning.isLogical()) {
                throw unitNeeded(slots.name(slot), count);
            }
        }
    }

    /** A reject would move the offsets past every message of the topic, though only a setting is missing. */
    private FreshetException unitNeeded(String column, long count) {
        return new FreshetException(
                Fault.USAGE,
                "source " + slots.sourceName() + ": " + column + " comes as a number, " + quote(Long.toString(count))
                        + ", with no schema to say what it counts; under kafka, set time_units: {" + column
                        + ": millis}, or micros or nanos");
    }

    /** Digits alone, such as 1234, are Base64 too. So they are taken to be what the column's last other string was. */
    private void respellDigits(RecordCells cells, int slot, Meaning meaning) {
        String text = Utf8.show(cells.bytes(slot), cells.start(slot), cells.end(slot));
        if (meaning.equals(Meaning.UNKNOWN)) {
            if (text.length() % BASE64_GROUP != 0 || !BASE64.matcher(text).matches()) {
                inBase64.clear(slot);
            } else if (inBase64.get(slot) || !text.chars().allMatch(Character::isDigit)) {
                inBase64.set(slot);
                throw new BadValueException(quote(text) + " is not a number but Base64, which lacks its scale; give"
                        + " Debezium decimal.handling.mode=string, or send schemas");
            }
        }
        // Debezium writes a decimal point, whatever mark the source's files have.
        if (WITH_POINT.matcher(text).matches()) {
            cells.setText(slot, text, Form.CANONICAL);
        }
    }

    private static Map<String, Meaning> meanings(Map<String, JsonSlice> struct, String prefix) {
        Map<String, Meaning> meanings = new HashMap<>();
        JsonSlice fields = struct.get("fields");
        if (fields == null || fields.isWrittenAs(JsonSlice.NULL)) {
            return meanings;
        }
        for (JsonSlice each : fields.objects()) {
            Map<String, JsonSlice> field = each.members();
            String path = prefix + text(field, "field");
            if (path.equals("after") && text(field, "type").equals("struct")) {
                return meanings(field, "");
            }
            String logical = text(field, "name");
            Map<String, JsonSlice> parameters =
                    field.getOrDefault("parameters", JsonSlice.NULL).members();
            meanings.put(
                    path,
                    new Meaning(
                            logical.substring(logical.lastIndexOf('.') + 1),
                            scale(parameters),
                            logical.equals(CONNECT_TIMESTAMP)));
            meanings.putAll(meanings(field, path + "."));
        }
        return meanings;
    }

    /** Spells a count of units since 1970: as a date if they are days, else as a time with no zone. */
    private static String time(long count, ChronoUnit unit, Type type) {
        try {
            LocalDateTime time = LocalDate.EPOCH.atStartOfDay().plus(count, unit);
            return (unit == ChronoUnit.DAYS ? time.toLocalDate() : time).toString();
        } catch (DateTimeException | ArithmeticException e) {
            throw new BadValueException(quote(Long.toString(count)) + " is out of range for " + type);
        }
    }

    private static String decimal(String unscaled, int scale) {
        try {
            BigDecimal value = new BigDecimal(new BigInteger(Base64.getDecoder().decode(unscaled)), scale);
            return Math.abs(scale) <= Type.MAX_DECIMAL_DIGITS ? value.toPlainString() : value.toString();
        } catch (IllegalArgumentException e) {
            throw new BadValueException(quote(unscaled) + " is not a decimal in Base64");
        }
    }

    private static int scale(Map<String, JsonSlice> holder) {
        String scale = text(holder, "scale");
        return scale.matches("-?[0-9]{1,6}") ? Integer.parseInt(scale) : 0;
    }

    private static String text(Map<String, JsonSlice> members, String name) {
        JsonSlice member = members.get(name);
        return member == null ? "" : member.text();
    }
}
