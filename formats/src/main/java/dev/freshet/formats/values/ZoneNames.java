package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The offsets that names of zones stand for. */
final class ZoneNames {
    /** Hours ahead of UTC. Such as CST, IST and BST are left out, since each names several zones. */
    private static final Map<String, Integer> ABBREVIATIONS = Map.ofEntries(
            Map.entry("UT", 0),
            Map.entry("UTC", 0),
            Map.entry("GMT", 0),
            Map.entry("WET", 0),
            Map.entry("WEST", 1),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("JST", 9),
            Map.entry("AEST", 10),
            Map.entry("AEDT", 11),
            Map.entry("EDT", -4),
            Map.entry("EST", -5),
            Map.entry("MDT", -6),
            Map.entry("MST", -7),
            Map.entry("PDT", -7),
            Map.entry("PST", -8));

    private ZoneNames() {}

    /** The offset of a local time in ISO 8601, in the zone of that name, whatever its case. */
    static ZoneOffset offset(String name, String localTime) {
        String upper = name.toUpperCase(Locale.ROOT);
        Integer hours = ABBREVIATIONS.get(upper);
        if (hours != null) {
            return ZoneOffset.ofHours(hours);
        }
        String region = Regions.BY_UPPER_CASE.get(upper);
        if (region == null) {
            throw new BadValueException(Messages.quote(name)
                    + " does not name one time zone; write an offset such as +01:00, or a region such as Europe/Paris");
        }
        ColumnBuilder local = new ColumnBuilder(Type.TIMESTAMP, 1);
        TextParser.ofExports(ZoneOffset.UTC).append(localTime, local);
        return Times.onlyOffset(Times.timestamp(local.build().getLong(0)), ZoneId.of(region));
    }

    /** A class of its own, so that only a file with such names pays for listing them. */
    private static final class Regions {
        static final Map<String, String> BY_UPPER_CASE = ZoneId.getAvailableZoneIds().stream()
                .filter(id -> id.contains("/"))
                .collect(Collectors.toMap(id -> id.toUpperCase(Locale.ROOT), id -> id));
    }
}
