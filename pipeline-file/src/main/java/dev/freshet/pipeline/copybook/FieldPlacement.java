package dev.freshet.pipeline.copybook;

import static dev.freshet.records.Messages.quote;

import dev.freshet.pipeline.copybook.Copybook.BinarySize;
import dev.freshet.records.fixed.FieldShape;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.fixed.FixedLayout.Table;
import dev.freshet.records.fixed.Usage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Gives each field of a copybook its offset and its column's name. */
final class FieldPlacement {
    private static final int MAX_ENTRIES = 200_000;

    /**
     * What lies around an item.
     *
     * @param path the names of the groups, and last its own
     * @param subscripts such as {@code _2_1}
     */
    private record Context(List<String> path, String subscripts, boolean overlaid) {}

    private record Leaf(CopybookEntry item, Context context, int offset, FieldShape shape) {
        /** Its name, after those of so many groups. */
        String name(int groups) {
            List<String> path = context.path();
            String words = String.join("_", path.subList(Math.max(0, path.size() - 1 - groups), path.size()));
            return words.toLowerCase(Locale.ROOT).replaceAll("[:()]", "").replace('-', '_') + context.subscripts();
        }
    }

    private final BinarySize sizes;
    private final List<Leaf> leaves = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final Map<CopybookEntry, FieldShape> shapes = new HashMap<>();
    private int entries;

    FieldPlacement(BinarySize sizes) {
        this.sizes = sizes;
    }

    FixedLayout of(CopybookEntry root) {
        int length = placeChildren(root, 0, new Context(List.of(), "", false));
        if (leaves.isEmpty()) {
            throw root.mistake("the copybook names no field");
        }
        tables.sort(Comparator.comparingInt(Table::firstField).thenComparing(Table::end, Comparator.reverseOrder()));
        return new FixedLayout(named(), length, tables);
    }

    /** Each method that places returns where what it placed ends. */
    private int placeChildren(CopybookEntry group, int offset, Context context) {
        int start = offset;
        int end = offset;
        Set<String> sharing = new HashSet<>();
        List<CopybookEntry> children = group.children;
        for (int i = 0; i < children.size(); i++) {
            CopybookEntry child = children.get(i);
            boolean overlays = i > 0 && overlaysThePrevious(child);
            if (child.redefines != null && child.level > 1 && !sharing.contains(child.redefines)) {
                throw child.mistake("it redefines " + quote(child.redefines) + ", which is not the entry before it");
            } else if (!overlays) {
                start = end;
                sharing.clear();
            }
            sharing.add(child.name);
            boolean shared = overlays || (i + 1 < children.size() && overlaysThePrevious(children.get(i + 1)));
            List<String> path = child.name.isEmpty()
                    ? context.path()
                    : Stream.concat(context.path().stream(), Stream.of(child.name))
                            .toList();
            Context inner = new Context(path, context.subscripts(), context.overlaid() || shared);
            end = Math.max(end, child.occurs == 0 ? place(child, start, inner) : placeTable(child, start, inner));
        }
        return end;
    }

    /** The records of one file share their room. */
    private static boolean overlaysThePrevious(CopybookEntry item) {
        return item.redefines != null || item.level == 1;
    }

    private int placeTable(CopybookEntry item, int from, Context context) {
        int offset = item.children.isEmpty() ? roundUp(from, alignment(item)) : from;
        int firstField = leaves.size();
        int elementBytes = 0;
        for (int element = 0; element < item.occurs; element++) {
            int start = offset + element * elementBytes;
            String subscripts = context.subscripts() + "_" + (element + 1);
            int end = place(item, start, new Context(context.path(), subscripts, context.overlaid()));
            elementBytes = roundUp(end - start, alignment(item));
        }
        if (item.dependingOn != null) {
            int counter = counter(item, item.dependingOn, firstField);
            tables.add(new Table(counter, firstField, leaves.size(), offset, elementBytes, item.occurs));
        }
        return offset + item.occurs * elementBytes;
    }

    private int place(CopybookEntry item, int from, Context context) {
        if (++entries > MAX_ENTRIES) {
            throw item.mistake("the record has more than " + MAX_ENTRIES + " fields; make this table a FILLER");
        } else if (!item.children.isEmpty()) {
            return placeChildren(item, from, context);
        }
        FieldShape shape = shape(item);
        int offset = roundUp(from, alignment(item));
        if (offset + shape.width() > FixedLayout.MAX_LENGTH) {
            throw item.mistake("the record is longer than " + FixedLayout.MAX_LENGTH + " bytes");
        } else if (!item.name.isEmpty()) {
            leaves.add(new Leaf(item, context, offset, shape));
        }
        return offset + shape.width();
    }

    private FieldShape shape(CopybookEntry item) {
        return shapes.computeIfAbsent(item, field -> PictureClause.shapeOf(field, sizes));
    }

    private int alignment(CopybookEntry item) {
        if (!item.children.isEmpty()) {
            return item.children.stream().mapToInt(this::alignment).max().orElseThrow();
        }
        FieldShape shape = shape(item);
        return switch (item.aligned ? shape.usage() : Usage.TEXT) {
            case BINARY, NATIVE -> Math.min(shape.width(), sizes == BinarySize.IBM ? Integer.BYTES : Long.BYTES);
            case FLOAT -> shape.width();
            default -> 1;
        };
    }

    /** The nearest field of that name before the table. */
    private int counter(CopybookEntry table, String name, int before) {
        for (int index = before - 1; index >= 0; index--) {
            Leaf leaf = leaves.get(index);
            if (leaf.item().name.equals(name) && leaf.shape().type().isExactNumber()) {
                return index;
            }
        }
        throw table.mistake("it depends on " + quote(name) + ", which is no number earlier in the record");
    }

    /** Fields that share a name take those of their groups before it, as many as tell them apart. */
    private List<FixedField> named() {
        int[] groups = new int[leaves.size()];
        while (true) {
            Map<String, List<Integer>> byName = new HashMap<>();
            List<FixedField> fields = new ArrayList<>();
            for (int index = 0; index < groups.length; index++) {
                Leaf leaf = leaves.get(index);
                String name = leaf.name(groups[index]);
                byName.computeIfAbsent(name, unused -> new ArrayList<>()).add(index);
                fields.add(new FixedField(
                        name, leaf.offset(), leaf.shape(), leaf.context().overlaid()));
            }
            if (byName.size() == fields.size()) {
                return fields;
            }
            byName.values().stream()
                    .filter(same -> same.size() > 1)
                    .flatMap(List::stream)
                    .sorted()
                    .forEach(index -> {
                        Leaf leaf = leaves.get(index);
                        if (++groups[index] > leaf.context().path().size()) {
                            throw leaf.item().mistake("another field gives the same column; rename one");
                        }
                    });
        }
    }

    private static int roundUp(int bytes, int multiple) {
        return (bytes + multiple - 1) / multiple * multiple;
    }
}
