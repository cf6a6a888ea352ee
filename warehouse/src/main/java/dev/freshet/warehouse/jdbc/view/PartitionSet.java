package dev.freshet.warehouse.jdbc.view;

import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.jdbc.dialect.SqlSyntax;
import java.util.Collections;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Some partitions, by their values as text; or all, which stands for any set that is too large or odd to list. */
final class PartitionSet {
    static final int LONGEST_MARK = 255;

    private static final int MOST = 1_000;
    private static final String NULL = "null";
    private static final String VALUE = "=";
    private static final Pattern BARE = Pattern.compile("-?[0-9]+(\\.[0-9]+)?|true|false");
    private static final Pattern UTC = Pattern.compile("(Z|\\+00)$");

    private final Set<String> marks = new TreeSet<>();
    private boolean all;

    /** What tells apart the ways in which one table is partitioned. */
    static String scope(String column, boolean byDay) {
        return Digest.hex(column.toLowerCase(Locale.ROOT) + byDay);
    }

    static PartitionSet all() {
        PartitionSet partitions = new PartitionSet();
        partitions.addAll();
        return partitions;
    }

    /** Adds a value of this type, as Freshet or either database writes it. */
    void add(@Nullable String value, Type type) {
        if (value == null) {
            addMark(NULL);
        } else if (type.kind() == Type.Kind.TIMESTAMP || type.kind() == Type.Kind.INSTANT) {
            addMark(VALUE + UTC.matcher(value.replace('T', ' ')).replaceFirst(""));
        } else {
            addMark(VALUE + value);
        }
    }

    /** Adds one of another's {@link #marks}. */
    void addMark(String mark) {
        if (mark.length() > LONGEST_MARK || mark.indexOf('\0') >= 0 || (marks.add(mark) && marks.size() > MOST)) {
            addAll();
        }
    }

    void addAll() {
        all = true;
    }

    boolean isAll() {
        return all;
    }

    boolean isEmpty() {
        return !all && marks.isEmpty();
    }

    boolean covers(PartitionSet other) {
        return all || (!other.all && marks.containsAll(other.marks));
    }

    /** The listed partitions, in the form in which they are stored. */
    Set<String> marks() {
        return Collections.unmodifiableSet(marks);
    }

    /** The condition that a row of the view lies in one of the listed partitions. */
    String condition(String column, ViewSpec.Partitioning partitioning, SqlSyntax dialect) {
        boolean quoted = switch (partitioning.type().kind()) {
            case BOOLEAN, INT, BIGINT, DECIMAL -> false;
            default -> true;
        };
        StringJoiner values = new StringJoiner(", ", column + " IN (", ")").setEmptyValue("FALSE");
        for (String mark : marks) {
            if (!mark.equals(NULL)) {
                String value = mark.substring(VALUE.length());
                values.add(quoted || !BARE.matcher(value).matches() ? dialect.literal(value) : value);
            }
        }
        return values + (marks.contains(NULL) ? " OR " + column + " IS NULL" : "");
    }
}
