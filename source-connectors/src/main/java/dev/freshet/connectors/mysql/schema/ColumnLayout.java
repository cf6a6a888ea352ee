package dev.freshet.connectors.mysql.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns at one place in the binlog, which the catalog may have left behind since.
 *
 * <pre>
 * layout = tail (N, H or U), time altered (base 36), and for each column a dot and its slot
 * slot   = nothing if it is unknown; else a hash of its name (6), and its {@link ColumnShape} if it is followed
 * </pre>
 *
 * @param slots in the table's order
 * @param alteredAt the catalog's {@code create_time} in seconds since 1970, which every ALTER renews, logged or not
 */
public record ColumnLayout(List<Slot> slots, Tail tail, long alteredAt) implements RecordedLayout {
    static final long UNKNOWN_TIME = -1;
    public static final ColumnLayout UNKNOWN = new ColumnLayout(List.of(), Tail.UNKNOWN, UNKNOWN_TIME);

    private static final int NAME_CHARS = 6;
    private static final String TAILS = "NHU";
    private static final Pattern FORM =
            Pattern.compile("([NHU])(-?[0-9a-z]{1,8})((?:\\.(?:[\\w-]{6}(?:" + ColumnShape.FORM + ")?+)?+)*+)");

    /** What a row may hold after the last slot. */
    public enum Tail {
        NONE,
        /** Columns that the server keeps for itself, such as the hash of a long unique key. They always come last. */
        HIDDEN,
        /** Any columns: the user may not see them all, or the cursor did not record them. */
        UNKNOWN
    }

    /**
     * One column.
     *
     * @param name a hash, or empty if nothing is known of the column
     * @param shape of a column that is followed
     */
    record Slot(String name, @Nullable ColumnShape shape) {
        static final Slot UNKNOWN = new Slot("", null);

        static Slot named(String column) {
            return new Slot(ShortHash.of(column.toLowerCase(Locale.ROOT), NAME_CHARS), null);
        }

        static Slot followed(TableColumn column) {
            return new Slot(named(column.name()).name(), ColumnShape.of(column));
        }

        String format() {
            return shape == null ? name : name + shape.format();
        }

        private static Slot parse(String text) {
            return text.length() <= NAME_CHARS
                    ? new Slot(text, null)
                    : new Slot(text.substring(0, NAME_CHARS), ColumnShape.parse(text.substring(NAME_CHARS)));
        }

        private boolean agreesWith(Slot other) {
            return name.isEmpty()
                    || other.name.isEmpty()
                    || (name.equals(other.name) && (shape == null || other.shape == null || shape.equals(other.shape)));
        }
    }

    /** With each slot at its ordinal, and unknown ones between them. */
    static ColumnLayout of(List<Integer> ordinals, List<Slot> known, Tail tail, long alteredAt) {
        int width = ordinals.isEmpty() ? 0 : Collections.max(ordinals) + 1;
        List<Slot> slots = new ArrayList<>(Collections.nCopies(width, Slot.UNKNOWN));
        for (int i = 0; i < known.size(); i++) {
            slots.set(ordinals.get(i), known.get(i));
        }
        return new ColumnLayout(List.copyOf(slots), tail, alteredAt);
    }

    public static Optional<RecordedLayout> parse(String text) {
        Matcher parts = FORM.matcher(text);
        return parts.matches()
                ? Optional.of(new ColumnLayout(
                        Stream.of(parts.group(3).split("\\.", -1))
                                .skip(1)
                                .map(Slot::parse)
                                .toList(),
                        List.of(Tail.values()).get(TAILS.indexOf(parts.group(1))),
                        Long.parseLong(parts.group(2), Character.MAX_RADIX)))
                : Optional.empty();
    }

    @Override
    public Optional<ColumnLayout> restore(SourceTable table) {
        return Optional.of(this);
    }

    @Override
    public String format() {
        return TAILS.charAt(List.of(Tail.values()).indexOf(tail))
                + Long.toString(alteredAt, Character.MAX_RADIX)
                + slots.stream().map(slot -> "." + slot.format()).collect(joining());
    }

    @Override
    public LayoutOutline outline() {
        return LayoutOutline.of(this);
    }

    /** The column's place in a row, or -1 if no slot has its name. */
    public int ordinalOf(String column) {
        return indexOf(column, slots);
    }

    Optional<ColumnShape> shapeOf(String column) {
        int ordinal = ordinalOf(column);
        return Optional.ofNullable(ordinal < 0 ? null : slots.get(ordinal).shape());
    }

    /** Whether a column that no slot names is sure not to be there. */
    public boolean isComplete() {
        return tail != Tail.UNKNOWN && !slots.contains(Slot.UNKNOWN);
    }

    /** Whether the two have the same columns, as far as both know them. */
    public boolean agreesWith(ColumnLayout other) {
        ColumnLayout shorter = slots.size() < other.slots.size() ? this : other;
        return (slots.size() == other.slots.size() || shorter.tail == Tail.UNKNOWN)
                && IntStream.range(0, shorter.slots.size())
                        .allMatch(ordinal -> slots.get(ordinal).agreesWith(other.slots.get(ordinal)));
    }

    ColumnLayout withoutShapes() {
        return new ColumnLayout(
                slots.stream().map(slot -> new Slot(slot.name(), null)).toList(), tail, alteredAt);
    }

    /**
     * The layout after one statement's changes; empty if they turn on a column whose place is not known. As on the server,
     * columns are first dropped and renamed all at once, and then added and moved in the order of the clauses.
     *
     * @param outcome gives the shapes of the followed columns that are defined anew
     */
    Optional<ColumnLayout> after(List<ColumnChange> changes, ColumnLayout outcome) {
        List<Slot> next = new ArrayList<>(slots);
        List<Slot> dropped = new ArrayList<>();
        for (ColumnChange change : changes) {
            int ordinal = change.adds() ? -1 : ordinalOf(change.oldName());
            if (ordinal >= 0 && change.drops()) {
                dropped.add(slots.get(ordinal));
            } else if (ordinal >= 0) {
                next.set(ordinal, outcome.slotOf(change.newName()));
            } else if (!change.adds() && (change.drops() || change.after().isPresent()) && !isComplete()) {
                return Optional.empty();
            }
        }
        IntStream.iterate(slots.size() - 1, ordinal -> ordinal >= 0, ordinal -> ordinal - 1)
                .filter(ordinal -> dropped.contains(slots.get(ordinal)))
                .forEach(next::remove);
        for (ColumnChange change : changes) {
            if (!change.drops() && !place(change, outcome.slotOf(change.newName()), next)) {
                return Optional.empty();
            }
        }
        return Optional.of(new ColumnLayout(List.copyOf(next), tail, alteredAt));
    }

    /** Adds or moves a column, and returns false if its place is not known. */
    private boolean place(ColumnChange change, Slot slot, List<Slot> next) {
        int from = indexOf(change.newName(), next);
        if (change.adds() == (from >= 0)) {
            // The clause had IF EXISTS or IF NOT EXISTS, or is about an unknown column that stays where it is.
            return true;
        } else if (change.after().isEmpty()) {
            if (change.adds() && tail != Tail.UNKNOWN) {
                next.add(slot);
            }
            return !change.adds() || tail != Tail.UNKNOWN || slot.shape() == null;
        } else if (from >= 0) {
            next.remove(from);
        }
        String previous = change.after().get();
        int to = previous.isEmpty() ? 0 : indexOf(previous, next) + 1;
        next.add(to, slot);
        return previous.isEmpty() || to > 0;
    }

    private Slot slotOf(String column) {
        int ordinal = ordinalOf(column);
        return ordinal < 0 ? Slot.named(column) : slots.get(ordinal);
    }

    private static int indexOf(String column, List<Slot> slots) {
        String name = Slot.named(column).name();
        return IntStream.range(0, slots.size())
                .filter(ordinal -> slots.get(ordinal).name().equals(name))
                .findFirst()
                .orElse(-1);
    }
}
