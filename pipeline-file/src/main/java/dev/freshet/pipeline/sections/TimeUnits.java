package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code time_units} of a file's format or of a topic: what times count that come as numbers. */
final class TimeUnits {
    private enum Unit {
        DAYS,
        SECONDS,
        MILLIS,
        MICROS,
        NANOS
    }

    static final Form FORM = Form.named(Form.choice(Unit.class));
    static final String MEANING = "By column: what a time's number counts since 1970.";

    private TimeUnits() {}

    /** By column, from the mapping that may have the key. */
    static Map<String, ChronoUnit> read(Setting parent, Schema columns) {
        List<String> times = Stream.concat(
                        columns.fields().stream()
                                .filter(field -> field.type().isTemporal())
                                .map(Field::name),
                        Stream.of(NamingRules.SOURCE_TIME))
                .toList();
        Map<String, ChronoUnit> units = new LinkedHashMap<>();
        for (Setting.Entry entry : parent.section("time_units").entries()) {
            if (!times.contains(entry.name())) {
                throw entry.key()
                        .error(quote(entry.name()) + " is no date, timestamp or instant column"
                                + suggestion(entry.name(), times));
            }
            units.put(
                    entry.name(),
                    ChronoUnit.valueOf(entry.value().choice(Unit.class).name()));
        }
        return units;
    }
}
