package dev.freshet.connectors.mysql.schema;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.mysql.schema.ColumnLayout.Slot;
import dev.freshet.connectors.mysql.schema.ColumnLayout.Tail;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Only where the followed columns lie, and a hash of their types. A cursor holds this where it has no room for the whole
 * {@link ColumnLayout}, and one of version 1 never held more.
 *
 * <pre>
 * outline   = ordinals, "~", hash (6), time altered (base 36)
 * version 1 = ordinals, ",", a width that is not used, ",", "+" and a count for each ENUM and SET, ",", hash (8)
 * ordinals  = runs such as 0-3, with "+" between them
 * </pre>
 *
 * @param text the outline as it is written
 */
public record LayoutOutline(String text) implements RecordedLayout {
    private static final int HASH_CHARS = 6;
    private static final String ORDINALS = "([0-9]{1,4}(?:[-+][0-9]{1,4})*+)?";
    private static final Pattern FORM = Pattern.compile(ORDINALS + "~([\\w-]{6})(-?[0-9a-z]{1,8})");
    private static final Pattern VERSION_1_FORM =
            Pattern.compile(ORDINALS + ",[0-9]{1,4},((?:\\+[0-9]{1,5})*+),([0-9a-f]{8})");

    static LayoutOutline of(ColumnLayout layout) {
        List<Integer> ordinals = IntStream.range(0, layout.slots().size())
                .filter(ordinal -> layout.slots().get(ordinal).shape() != null)
                .boxed()
                .toList();
        return new LayoutOutline(formatOrdinals(ordinals) + "~" + hash(followedSlots(layout))
                + Long.toString(layout.alteredAt(), Character.MAX_RADIX));
    }

    public static Optional<RecordedLayout> parse(String text) {
        return FORM.matcher(text).matches() || VERSION_1_FORM.matcher(text).matches()
                ? Optional.of(new LayoutOutline(text))
                : Optional.empty();
    }

    @Override
    public Optional<ColumnLayout> restore(SourceTable table) {
        Matcher parts = FORM.matcher(text);
        if (parts.matches()) {
            List<Slot> followed = followedSlots(table.layout());
            long alteredAt = Long.parseLong(parts.group(3), Character.MAX_RADIX);
            return hash(followed).equals(parts.group(2)) ? place(followed, parts, alteredAt) : Optional.empty();
        }
        parts = VERSION_1_FORM.matcher(text);
        return parts.matches() && version1Hash(table, parts.group(2)).equals(parts.group(3))
                ? place(table.columns().stream().map(Slot::followed).toList(), parts, ColumnLayout.UNKNOWN_TIME)
                : Optional.empty();
    }

    @Override
    public String format() {
        return text;
    }

    @Override
    public LayoutOutline outline() {
        return this;
    }

    private static Optional<ColumnLayout> place(List<Slot> followed, Matcher parts, long alteredAt) {
        List<Integer> ordinals = new ArrayList<>();
        for (String run :
                parts.group(1) == null ? new String[0] : parts.group(1).split("\\+", -1)) {
            String[] ends = run.split("-", -1);
            IntStream.rangeClosed(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .forEach(ordinals::add);
        }
        return ordinals.size() == followed.size()
                ? Optional.of(ColumnLayout.of(ordinals, followed, Tail.UNKNOWN, alteredAt))
                : Optional.empty();
    }

    private static String formatOrdinals(List<Integer> ordinals) {
        StringJoiner runs = new StringJoiner("+");
        for (int from = 0, to = 1; from < ordinals.size(); from = to++) {
            while (to < ordinals.size() && ordinals.get(to) == ordinals.get(to - 1) + 1) {
                to++;
            }
            runs.add(ordinals.get(from) + (to - from > 1 ? "-" + ordinals.get(to - 1) : ""));
        }
        return runs.toString();
    }

    private static List<Slot> followedSlots(ColumnLayout layout) {
        return layout.slots().stream().filter(slot -> slot.shape() != null).toList();
    }

    private static String hash(List<Slot> slots) {
        return ShortHash.of(slots.stream().map(Slot::format).collect(joining(".")), HASH_CHARS);
    }

    private static String version1Hash(SourceTable table, String labelCounts) {
        Deque<Integer> counts = new ArrayDeque<>(Stream.of(labelCounts.split("\\+", -1))
                .skip(1)
                .map(Integer::valueOf)
                .toList());
        StringJoiner meanings = new StringJoiner("\n");
        for (TableColumn column : table.columns()) {
            meanings.add(column.meaning(column.labels().isEmpty() || counts.isEmpty() ? 0 : counts.remove()));
        }
        return ShortHash.hex(meanings.toString());
    }
}
