package dev.freshet.records.block;

import static dev.freshet.records.Messages.quote;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The most keys that a snapshot may delete. Its {@code toString} is what {@link #parse} reads. */
public sealed interface DeleteLimit {
    /** What holds for a file unless the user gives another limit. */
    DeleteLimit DEFAULT = new Default();

    /** A count, or a percentage of the keys that the source had before the snapshot. */
    record Amount(BigDecimal amount, boolean isPercentage) implements DeleteLimit {
        private static final Pattern FORM = Pattern.compile("([0-9]{1,18})|(100|[0-9]{1,2}(?:\\.[0-9]{1,6})?)%");

        @Override
        public boolean allows(long deletes, long keysBefore) {
            BigDecimal most = isPercentage
                    ? amount.multiply(BigDecimal.valueOf(keysBefore)).movePointLeft(2)
                    : amount;
            return BigDecimal.valueOf(deletes).compareTo(most) <= 0;
        }

        @Override
        public String toString() {
            return amount.toPlainString() + (isPercentage ? "%" : "");
        }
    }

    /** Stops what a failed export looks like: it lacks all keys, or over half of 100 or more. */
    record Default() implements DeleteLimit {
        private static final int FEWEST_KEYS_FOR_HALF = 100;

        @Override
        public boolean allows(long deletes, long keysBefore) {
            return deletes == 0
                    || (deletes < keysBefore && (keysBefore < FEWEST_KEYS_FOR_HALF || deletes <= keysBefore / 2));
        }

        @Override
        public String toString() {
            return "default";
        }
    }

    boolean allows(long deletes, long keysBefore);

    /**
     * Reads {@code 5%}, {@code 1000} or {@code default}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    static DeleteLimit parse(String text) {
        Matcher parts = Amount.FORM.matcher(text);
        if (text.equals(DEFAULT.toString())) {
            return DEFAULT;
        } else if (!parts.matches()) {
            throw new IllegalArgumentException(quote(text)
                    + " is not a limit on deletes; give a count, such as 1000, or a percentage, such as 5%");
        }
        boolean percentage = parts.group(1) == null;
        return new Amount(new BigDecimal(parts.group(percentage ? 2 : 1)), percentage);
    }
}
