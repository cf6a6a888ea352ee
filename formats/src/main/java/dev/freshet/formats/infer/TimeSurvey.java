package dev.freshet.formats.infer;

import dev.freshet.formats.values.DateSpelling;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.spec.FileFormat.DateOrder;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The type that a column's dates and times need, and the orders under which all of them can be read. */
final class TimeSurvey {
    private static final int DATE_LENGTH = "2026-02-03".length();
    private static final Pattern YEAR_FIRST = Pattern.compile("\\d{4}-");
    private static final Pattern OFFSET = Pattern.compile("\\d\\d:\\d\\d[\\d:.]* ?[-+Zz]");

    private final TextParser parser = TextParser.ofExports(ZoneOffset.UTC);
    private final ColumnBuilder parsed = new ColumnBuilder(Type.TIMESTAMP, 1);
    private final ColumnBuilder parsedDate = new ColumnBuilder(Type.DATE, 1);
    private final Set<DateOrder> orders = EnumSet.allOf(DateOrder.class);
    private Type type = Type.DATE;

    /** False if it is no date or time in any order. */
    boolean add(String text) {
        if (YEAR_FIRST.matcher(text).lookingAt()) {
            return reads(text, DateOrder.YMD);
        }
        Set<DateOrder> possible = EnumSet.allOf(DateOrder.class);
        possible.removeIf(order -> !reads(text, order));
        orders.retainAll(possible);
        return !possible.isEmpty();
    }

    Set<DateOrder> orders() {
        return orders;
    }

    Type type() {
        return type;
    }

    private boolean reads(String text, DateOrder order) {
        try {
            String plain = DateSpelling.detect(order, List.of()).plain(text, Type.TIMESTAMP);
            ColumnBuilder column = plain.length() <= DATE_LENGTH ? parsedDate : parsed;
            parser.append(plain, column);
            column.truncate(0);
            if (OFFSET.matcher(plain).find()) {
                type = Type.INSTANT;
            } else if (type.equals(Type.DATE)) {
                type = column.type();
            }
            return true;
        } catch (BadValueException e) {
            return false;
        }
    }
}
