package dev.freshet.records.fixed;

import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The fields of a record.
 *
 * @param length the bytes of a record in which every table is full
 * @param tables those of varying size, an outer one before those within it
 */
public record FixedLayout(List<FixedField> fields, int length, List<Table> tables) {
    public static final int MAX_LENGTH = 1 << 20;

    /**
     * An OCCURS DEPENDING ON.
     *
     * @param counter the index of the field that says how many elements are in use
     * @param firstField the index of the first field within it
     * @param endField the index of the first field after it
     */
    public record Table(int counter, int firstField, int endField, int offset, int elementBytes, int maxElements) {
        public int end() {
            return offset + elementBytes * maxElements;
        }
    }

    public FixedLayout {
        fields = List.copyOf(fields);
        tables = List.copyOf(tables);
    }

    /** Plain text, in fields of these names and widths that follow one another. */
    public static FixedLayout ofWidths(List<Map.Entry<String, Integer>> widths) {
        List<FixedField> fields = new ArrayList<>();
        int offset = 0;
        for (Map.Entry<String, Integer> field : widths) {
            fields.add(new FixedField(field.getKey(), offset, FieldShape.text(Usage.SPELLED, field.getValue()), false));
            offset += field.getValue();
        }
        return new FixedLayout(fields, offset, List.of());
    }

    /** A column for each field. */
    public List<Field> columns() {
        return fields.stream()
                .map(field -> new Field(field.name(), field.shape().type(), true))
                .toList();
    }

    public boolean hasBinaryFields() {
        return fields.stream().anyMatch(field -> field.shape().usage().isBinary());
    }
}
