package dev.freshet.formats.infer;

import static dev.freshet.records.Messages.quote;

import dev.freshet.formats.infer.InferredSource.InferredColumn;
import dev.freshet.formats.values.MoneyAmount;
import dev.freshet.formats.values.NullWords;
import dev.freshet.records.type.Type;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Looks at every value of a column, and finds the type that holds them all and loses nothing. */
final class ColumnSurvey {
    /** Letters and digits are left out: Y and 1 are as likely codes. */
    private static final Set<String> TRUTHS =
            Set.of("true", "false", "yes", "no", "wahr", "falsch", "vrai", "faux", "verdadero", "verdadeiro", "falso");

    /** Postcodes and the like, telephone numbers, IP addresses and version numbers. */
    private static final Pattern CODE = Pattern.compile(
            "-?0\\d[\\d ]*([.,]\\d+)?|\\+\\d[\\d ]{6,}|\\d+(\\.\\d+){3}|\\d\\.\\d+\\.\\d\\d?|\\d+\\.\\d\\.\\d\\d?");

    private final String name;
    private final NumberSurvey numbers = new NumberSurvey();
    private final TimeSurvey times = new TimeSurvey();
    private boolean allTruths = true;
    private boolean allNumbers = true;
    private boolean allTimes = true;
    /** That of its amounts, or empty. Amounts of several currencies are no numbers. */
    private String currency = "";

    private String example = "";
    private String code = "";
    private String firstWord = "";
    /** How many more values look like numbers or times than do not. */
    private long numericLead;

    ColumnSurvey(String name) {
        this.name = name;
    }

    void add(String text) {
        if (!code.isEmpty() || NullWords.USUAL.contains(text)) {
            return;
        }
        boolean bare = InferredHeader.NUMBER_OR_TIME.matcher(text).matches();
        MoneyAmount money = bare || !allNumbers ? null : MoneyAmount.parse(text);
        // Codes such as ALL1 and TOP10 start with that of a currency.
        boolean isAmount = money != null
                && !text.matches("\\p{Alnum}+")
                && (currency.isEmpty() || currency.equals(money.currency()));
        String number = text;
        if (money != null && isAmount) {
            currency = money.currency();
            number = money.amount();
        }
        boolean numeric = bare || isAmount;
        numericLead += numeric ? 1 : -1;
        example = example.isEmpty() ? text : example;
        code = numeric && CODE.matcher(text).matches() ? text : "";
        allTruths = allTruths && TRUTHS.contains(text.toLowerCase(Locale.ROOT));
        allNumbers = allNumbers && code.isEmpty() && numbers.add(number);
        allTimes = allTimes && code.isEmpty() && times.add(text);
        if (firstWord.isEmpty() && !numeric && !allNumbers && !allTimes) {
            firstWord = text;
        }
    }

    /** Why a column of mostly numbers or times is text, as where a file has a row of units or of totals. */
    Optional<String> surprise() {
        return numericLead > 0 && code.isEmpty() && !firstWord.isEmpty()
                ? Optional.of("text because of " + quote(firstWord))
                : Optional.empty();
    }

    String name() {
        return name;
    }

    Optional<NumberSurvey> numbers() {
        return allNumbers ? Optional.of(numbers) : Optional.empty();
    }

    Optional<TimeSurvey> times() {
        return allTimes && !allNumbers ? Optional.of(times) : Optional.empty();
    }

    InferredColumn column(char decimalMark) {
        if (example.isEmpty()) {
            return new InferredColumn(name, Type.TEXT, InferredColumn.EMPTY);
        }
        Type type = allTruths
                ? Type.BOOLEAN
                : allNumbers ? numbers.type(decimalMark).orElse(Type.TEXT) : allTimes ? times.type() : Type.TEXT;
        String remark = code.isEmpty() ? "such as " + quote(example) : "codes such as " + quote(code) + " stay text";
        return new InferredColumn(name, type, surprise().orElse(remark));
    }

    InferredColumn asJson() {
        return new InferredColumn(name, Type.JSON, "such as " + quote(example));
    }
}
