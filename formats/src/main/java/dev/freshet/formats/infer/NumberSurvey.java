package dev.freshet.formats.infer;

import dev.freshet.formats.values.NumberSpelling;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The digits that a column's numbers need, and the decimal marks that they show. */
final class NumberSurvey {
    /** Prices such as 4.5 are likely to be followed by 4.75. */
    private static final int LEAST_PLACES = 2;
    /** Numbers with more places were printed from doubles, unless they have more digits than a double. */
    private static final int MOST_EXACT_PLACES = 9;

    private static final int DOUBLE_DIGITS = 17;
    private static final int SPARE_DIGITS = 2;

    /** What the numbers need if one mark is the decimal mark wherever that is in doubt. */
    private static final class Digits {
        long whole;
        long places;
        int significant;

        void add(String plain) {
            BigDecimal number = TextParser.number(plain);
            whole = Math.max(whole, (long) number.precision() - number.scale());
            places = Math.max(places, number.scale());
            significant = Math.max(significant, number.precision());
        }
    }

    private final Digits withPoint = new Digits();
    private final Digits withComma = new Digits();
    private final Set<Character> marksShown = new HashSet<>();
    private boolean inDoubt;
    private boolean hasExponent;
    private boolean onlyDigitsAndLetters = true;

    /** False if it is no number. */
    boolean add(String text) {
        boolean digitsOnly = text.chars().allMatch(c -> c >= '0' && c <= '9');
        String point = digitsOnly ? text : NumberSpelling.read(text, '.');
        String comma = digitsOnly ? text : NumberSpelling.read(text, ',');
        String either = point != null ? point : comma;
        if (either == null) {
            return false;
        } else if (point == null || comma == null) {
            marksShown.add(point == null ? ',' : '.');
        } else {
            inDoubt |= !point.equals(comma);
        }
        hasExponent |= either.indexOf('e') >= 0 || either.indexOf('E') >= 0;
        onlyDigitsAndLetters &= text.chars().allMatch(Character::isLetterOrDigit);
        try {
            withPoint.add(either);
            withComma.add(comma != null ? comma : either);
            return true;
        } catch (BadValueException e) {
            return false;
        }
    }

    Set<Character> marksShown() {
        return marksShown;
    }

    /** Whether a number such as 1,234 has two readings. */
    boolean isInDoubt() {
        return inDoubt;
    }

    /** None for what are likelier codes, such as 12E34 and whole numbers of twenty digits. */
    Optional<Type> type(char mark) {
        // Files with different marks share the column, and each is read by its own.
        boolean comma = marksShown.size() > 1 ? withComma.places > withPoint.places : mark == ',';
        Digits digits = comma ? withComma : withPoint;
        if (hasExponent && onlyDigitsAndLetters) {
            return Optional.empty();
        } else if (hasExponent && (digits.places > MOST_EXACT_PLACES || digits.whole > DOUBLE_DIGITS)) {
            return Optional.of(Type.DOUBLE);
        } else if (digits.places == 0) {
            return digits.whole <= Decimals.LONG_DIGITS + 1 ? Optional.of(Type.BIGINT) : Optional.empty();
        } else if (digits.places > MOST_EXACT_PLACES && digits.significant <= DOUBLE_DIGITS) {
            return Optional.of(Type.DOUBLE);
        } else if (digits.whole + digits.places >= Type.MAX_DECIMAL_DIGITS) {
            return Optional.empty();
        }
        int places = (int) Math.max(LEAST_PLACES, digits.places);
        boolean fitsLong = digits.whole + SPARE_DIGITS + places <= Decimals.LONG_DIGITS;
        return Optional.of(Type.decimal(fitsLong ? Decimals.LONG_DIGITS : Type.MAX_DECIMAL_DIGITS, places));
    }
}
