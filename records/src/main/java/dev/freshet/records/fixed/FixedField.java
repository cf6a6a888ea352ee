package dev.freshet.records.fixed;

/**
 * A field of a record.
 *
 * @param name its column's
 * @param offset from the record's start, when every table before it is full
 * @param overlaid whether other fields describe the same bytes, so that these may hold something else
 */
public record FixedField(String name, int offset, FieldShape shape, boolean overlaid) {
    public int end() {
        return offset + shape.width();
    }
}
