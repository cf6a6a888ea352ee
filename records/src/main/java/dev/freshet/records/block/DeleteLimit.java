package dev.freshet.records.block;

import static dev.freshet.records.Messages.quote;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most keys that a snapshot may delete: a count, or a percentage of those that the source had before it. */
public record DeleteLimit(BigDecimal amount, boolean isPercentage) {
    private static final Pattern FORM = Pattern.compile("([0-9]{1,18})|(100|[0-9]{1,2}(?:\\.[0-9]{1,6})?)%");

    /**
     * Reads {@code 5%} or {@code 1000}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static DeleteLimit parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(quote(text)
                    + " is not a limit on deletes; give a count, such as 1000, or a percentage, such as 5%");
        }
        boolean percentage = parts.group(1) == null;
        return new DeleteLimit(new BigDecimal(parts.group(percentage ? 2 : 1)), percentage);
    }

    public boolean allows(long deletes, long keysBefore) {
        BigDecimal most =
                isPercentage ? amount.multiply(BigDecimal.valueOf(keysBefore)).movePointLeft(2) : amount;
        return BigDecimal.valueOf(deletes).compareTo(most) <= 0;
    }

    @Override
    public String toString() {
        return amount.toPlainString() + (isPercentage ? "%" : "");
    }
}
