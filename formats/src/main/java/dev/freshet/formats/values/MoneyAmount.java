package dev.freshet.formats.values;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A number with a currency's sign or code before or after it.
 *
 * @param amount the number without it, in the file's own spelling
 */
public record MoneyAmount(String currency, String amount) {
    private static final String CURRENCY = "([A-Z]{0,2}\\p{Sc}|[A-Z]{3}|kr\\.?|Fr\\.|zł|Kč|Ft|円)";
    private static final Pattern BEFORE = Pattern.compile("([-+(\u2212]?) *" + CURRENCY + " *([-+(\u2212\\d.,].*)");
    private static final Pattern AFTER = Pattern.compile("(.*[\\d)-]) *" + CURRENCY + "([-)]?)");

    /** Null if the text has no currency. */
    public static @Nullable MoneyAmount parse(String text) {
        Matcher before = BEFORE.matcher(text);
        if (before.matches()) {
            return of(before.group(2), before.group(1) + before.group(3));
        }
        Matcher after = AFTER.matcher(text);
        return after.matches() ? of(after.group(2), after.group(1) + after.group(3)) : null;
    }

    /** The number itself, whether or not it has a currency. */
    public static String amountOf(String text) {
        MoneyAmount money = parse(text);
        return money == null ? text : money.amount;
    }

    private static @Nullable MoneyAmount of(String currency, String amount) {
        if (currency.matches("[A-Z]{3}") && !Codes.KNOWN.contains(currency)) {
            return null;
        }
        // A spreadsheet's accounting format shows zero as a dash.
        return new MoneyAmount(currency, amount.equals("-") ? "0" : amount);
    }

    /** A class of its own, so that only a file with such codes pays for listing them. */
    private static final class Codes {
        static final Set<String> KNOWN = Currency.getAvailableCurrencies().stream()
                .map(Currency::getCurrencyCode)
                .collect(Collectors.toSet());
    }
}
