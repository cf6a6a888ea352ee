package dev.freshet.pipeline;

import static dev.freshet.records.Messages.quote;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The rules for names that users choose. */
public final class NamingRules {
    /** The columns that every source has beside its own. */
    public static final String OP = "_op";

    public static final String SOURCE_TIME = "_source_time";

    /** Safe as a folder's name and in a URL, and within MySQL's length. */
    private static final Pattern IDENTIFIER = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,63}");

    private NamingRules() {}

    /** The name of a pipeline, source, step, branch, table or group. */
    public static String identifier(Setting name) {
        if (!IDENTIFIER.matcher(name.text()).matches()) {
            throw name.error(quote(name.text()) + " is not a usable name; use up to 64 letters, digits, _ and -");
        }
        return name.text();
    }

    /** The name of a table or a view. */
    public static String table(Setting name) {
        if (identifier(name).toLowerCase(Locale.ROOT).startsWith("freshet_")) {
            throw name.error("names that start with freshet_ are kept for Freshet's own tables; choose another");
        }
        return name.text();
    }

    public static String column(Setting name) {
        String text = name.text();
        if (text.isEmpty() || !text.equals(text.strip()) || text.chars().anyMatch(Character::isISOControl)) {
            throw name.error(
                    quote(text) + " is not a usable column name; leave out control characters and outer spaces");
        }
        return text;
    }

    /** Databases and CSV headers do not tell such names apart by case. */
    public static void requireDistinct(List<Setting> names) {
        Map<String, String> seen = new HashMap<>();
        for (Setting name : names) {
            String earlier = seen.put(name.text().toLowerCase(Locale.ROOT), name.text());
            if (earlier != null) {
                throw name.error(
                        quote(name.text()) + " repeats " + quote(earlier) + "; names must differ by more than case");
            }
        }
    }
}
