package dev.freshet.connectors.mysql.schema;

import dev.freshet.connectors.mysql.schema.TableColumn.Capacity;
import dev.freshet.connectors.mysql.schema.TableColumn.Kind;
import dev.freshet.connectors.mysql.schema.TableColumn.Storage;
import java.util.List;

/**
 * As much of a followed column's type as it takes to tell later whether an ALTER has left its values as they were.
 *
 * <pre>
 * shape = meaning (5), storage (1: f, v or l; in upper case if it takes no NULL), size (base 36)
 * </pre>
 *
 * @param meaning a hash of all that decides what its stored values mean
 */
record ColumnShape(String meaning, Capacity capacity) {
    static final String FORM = "[\\w-]{5}[fvlFVL][0-9a-z]{1,8}";

    private static final int MEANING_CHARS = 5;
    private static final String STORAGES = "fvl";
    private static final int LONGEST_CHARACTER_BYTES = 4;

    static ColumnShape of(TableColumn column) {
        int labels = column.labels().size();
        Capacity capacity = column.capacity();
        return new ColumnShape(
                meaning(column, labels),
                labels == 0 ? capacity : new Capacity(capacity.storage(), labels, capacity.nullable()));
    }

    /** The text must have the {@link #FORM}. */
    static ColumnShape parse(String text) {
        char storage = text.charAt(MEANING_CHARS);
        return new ColumnShape(
                text.substring(0, MEANING_CHARS),
                new Capacity(
                        List.of(Storage.values()).get(STORAGES.indexOf(Character.toLowerCase(storage))),
                        Long.parseLong(text.substring(MEANING_CHARS + 1), Character.MAX_RADIX),
                        Character.isLowerCase(storage)));
    }

    /**
     * Whether every value that a column of this shape held is the same in that column.
     *
     * @param strict whether it got there by statements that would have failed at a NULL rather than replace it
     */
    boolean isKeptBy(TableColumn column, boolean strict) {
        Capacity now = of(column).capacity();
        boolean grewToLarge = capacity.storage() != Storage.LARGE && now.storage() == Storage.LARGE;
        boolean keepsNulls = now.nullable() || !capacity.nullable() || (strict && column.kind() != Kind.TIMESTAMP);
        return meaning.equals(meaning(column, (int) Math.min(capacity.size(), Integer.MAX_VALUE)))
                && now.storage().compareTo(capacity.storage()) >= 0
                && now.size() >= capacity.size() * (grewToLarge ? LONGEST_CHARACTER_BYTES : 1)
                && keepsNulls;
    }

    String format() {
        char storage = STORAGES.charAt(List.of(Storage.values()).indexOf(capacity.storage()));
        return meaning
                + (capacity.nullable() ? storage : Character.toUpperCase(storage))
                + Long.toString(capacity.size(), Character.MAX_RADIX);
    }

    private static String meaning(TableColumn column, int labelCount) {
        return ShortHash.of(column.meaning(labelCount) + " " + column.formula(), MEANING_CHARS);
    }
}
