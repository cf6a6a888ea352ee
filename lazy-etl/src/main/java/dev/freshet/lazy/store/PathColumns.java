package dev.freshet.lazy.store;

import dev.freshet.lazy.plan.DuckNames;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The metadata in folders' names, such as {@code day=2026-02-03/}. It costs no reading, and no storage. */
final class PathColumns {
    private static final Pattern FOLDER = Pattern.compile("(?:^|/)([A-Za-z_]\\w*)=([^/]*)(?=/)");
    private static final String NO_VALUE = "__HIVE_DEFAULT_PARTITION__";

    /** The columns whose numbers may have a leading zero. In any other column it marks a code, which stays text. */
    private static final Set<String> PADDED_NUMBERS = Set.of("month", "week", "day", "doy", "hour", "minute");

    private PathColumns() {}

    static boolean mayHaveAny(String uri) {
        return uri.indexOf('=') >= 0;
    }

    /** Each column's name, and the SQL that takes its value from {@code uri}. */
    static Map<String, String> of(List<String> uris) {
        Map<String, Set<String>> values = new TreeMap<>();
        for (String uri : uris) {
            for (Matcher folder = FOLDER.matcher(uri); folder.find(); ) {
                values.computeIfAbsent(DuckNames.fold(folder.group(1)), key -> new HashSet<>())
                        .add(folder.group(2));
            }
        }
        Map<String, String> columns = new LinkedHashMap<>();
        values.forEach((key, seen) -> {
            seen.removeAll(Set.of("", NO_VALUE));
            columns.put(key, expression(key, seen));
        });
        return columns;
    }

    private static String expression(String key, Set<String> values) {
        String text =
                "nullif(nullif(regexp_extract(uri, '(?i)(?:^|/)" + key + "=([^/]*)/', 1), ''), '" + NO_VALUE + "')";
        String number = PADDED_NUMBERS.contains(key) ? "\\d{1,18}" : "0|-?[1-9]\\d{0,17}";
        if (values.stream().allMatch(PathColumns::isDate)) {
            return "CAST(" + text + " AS DATE)";
        } else if (values.stream().allMatch(value -> value.matches(number))) {
            return "CAST(" + text + " AS BIGINT)";
        }
        return "coalesce(try(url_decode(" + text + ")), " + text + ")";
    }

    private static boolean isDate(String value) {
        try {
            return LocalDate.parse(value).getYear() > 0 && value.length() == 10;
        } catch (DateTimeParseException e) {
            return false;
        }
    }
}
