package dev.freshet.connectors.kafka;

import static dev.freshet.records.Messages.quote;

import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** Values as Kafka Connect's JSON converter writes them for Debezium: decimals as Base64, dates and times as counts. */
final class ConnectValues {
    /** A count from 1970 in UTC. Debezium's own timestamps, of the same last name, count on a clock with no zone. */
    private static final String CONNECT_TIMESTAMP = "org.apache.kafka.connect.data.Timestamp";

    /** What a schema says of one field. The name is the last part of that of its logical type. */
    record Meaning(String name, int scale, boolean isUtc) {
        static final Meaning UNKNOWN = new Meaning("", 0, false);
    }

    private ConnectValues() {}

    /** By field, from the schema of a row or of an envelope. */
    static Map<String, Meaning> meanings(Json schema) {
        Map<String, Meaning> meanings = new HashMap<>();
        for (Json field : schema.get("fields").items()) {
            String name = field.get("field").text();
            if (name.equals("after") && field.get("type").text().equals("struct")) {
                return meanings(field);
            }
            String logical = field.get("name").text();
            meanings.put(
                    name,
                    new Meaning(
                            logical.substring(logical.lastIndexOf('.') + 1),
                            scale(field.get("parameters")),
                            logical.equals(CONNECT_TIMESTAMP)));
        }
        return meanings;
    }

    /** The value as a file would spell it. With no schema, a number that is a date counts days. */
    static String spelling(Json value, Meaning meaning, Type type) {
        if (meaning.name().equals("VariableScaleDecimal")) {
            return decimal(value.get("value"), scale(value));
        } else if (meaning.name().equals("Decimal") && value.kind() == JsonToken.VALUE_STRING) {
            return decimal(value, meaning.scale());
        } else if (value.kind() != JsonToken.VALUE_NUMBER_INT) {
            return value.text();
        }
        return switch (meaning.name()) {
            case "Date" -> time(value, ChronoUnit.DAYS, type);
            case "Timestamp" ->
                meaning.isUtc() ? utcTime(value, ChronoUnit.MILLIS, type) : time(value, ChronoUnit.MILLIS, type);
            case "MicroTimestamp" -> time(value, ChronoUnit.MICROS, type);
            case "NanoTimestamp" -> time(value, ChronoUnit.NANOS, type);
            default -> type.kind() == Type.Kind.DATE ? time(value, ChronoUnit.DAYS, type) : value.text();
        };
    }

    /** Spells a count of units since 1970 so that the pipeline's timezone does not move it. */
    static String utcTime(Json count, ChronoUnit unit, Type type) {
        return time(count, unit, type) + (type.kind() == Type.Kind.INSTANT ? "Z" : "");
    }

    /** Spells a count of units since 1970: as a date if they are days, else as a time with no zone. */
    private static String time(Json count, ChronoUnit unit, Type type) {
        try {
            LocalDateTime time = LocalDate.EPOCH.atStartOfDay().plus(Long.parseLong(count.text()), unit);
            return (unit == ChronoUnit.DAYS ? time.toLocalDate() : time).toString();
        } catch (NumberFormatException | DateTimeException | ArithmeticException e) {
            throw new BadValueException(quote(count.text()) + " is out of range for " + type);
        }
    }

    private static String decimal(Json unscaled, int scale) {
        try {
            BigDecimal value = new BigDecimal(new BigInteger(Base64.getDecoder().decode(unscaled.text())), scale);
            return Math.abs(scale) <= Type.MAX_DECIMAL_DIGITS ? value.toPlainString() : value.toString();
        } catch (IllegalArgumentException e) {
            throw new BadValueException(quote(unscaled.text()) + " is not a decimal in Base64");
        }
    }

    private static int scale(Json holder) {
        String scale = holder.get("scale").text();
        return scale.matches("-?[0-9]{1,6}") ? Integer.parseInt(scale) : 0;
    }
}
