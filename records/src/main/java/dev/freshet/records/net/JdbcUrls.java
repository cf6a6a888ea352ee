package dev.freshet.records.net;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the slips in a database's URL that move its password into a part that errors quote. */
public final class JdbcUrls {
    private JdbcUrls() {}

    /** Takes the parts as the driver has understood them. */
    public static boolean misplacesPassword(
            String host, String database, @Nullable String user, Map<String, String> options) {
        // With `;` or `&` where `?` belongs, the options pass for the database's name.
        return !(host + database).matches("[^=@]*")
                || holdsPassword(user)
                || options.entrySet().stream().anyMatch(JdbcUrls::swallowsPassword);
    }

    /** With `;` or `?` where `&` belongs, a password becomes part of the option before it. */
    private static boolean swallowsPassword(Map.Entry<String, String> option) {
        return !option.getKey().toLowerCase(Locale.ROOT).contains("password") && holdsPassword(option.getValue());
    }

    private static boolean holdsPassword(@Nullable String value) {
        return value != null && value.matches("(?is).*(password|pwd)\\d?=.*");
    }
}
