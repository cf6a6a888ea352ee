package dev.freshet.records.type;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The columns of a row, in order. */
public record Schema(List<Field> fields) {
    public Schema {
        fields = List.copyOf(fields);
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw new IllegalArgumentException("two columns are named " + Messages.quote(field.name()));
            }
        }
    }

    public static Schema of(Field... fields) {
        return new Schema(List.of(fields));
    }

    /**
     * Reads columns such as {@code "id: bigint not null", "amount: decimal(12,2)"}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Schema parse(String... columns) {
        List<Field> fields = new ArrayList<>();
        for (String column : columns) {
            int colon = column.lastIndexOf(':');
            if (colon < 1) {
                throw new IllegalArgumentException("write " + Messages.quote(column) + " as NAME: TYPE");
            }
            fields.add(Field.of(column.substring(0, colon).strip(), column.substring(colon + 1)));
        }
        return new Schema(fields);
    }

    public static Schema read(ByteReader in) {
        List<Field> fields = new ArrayList<>();
        try {
            for (int left = in.readCount(Limits.MAX_COLUMNS, "columns"); left > 0; left--) {
                fields.add(Field.of(in.readString(), in.readString()));
            }
            return new Schema(fields);
        } catch (IllegalArgumentException e) {
            throw new DamagedBytesException("a schema is not valid: " + e.getMessage());
        }
    }

    public void write(ByteWriter out) {
        out.writeUnsigned(fields.size());
        fields.forEach(field -> out.writeString(field.name()).writeString(field.declaration()));
    }

    public int size() {
        return fields.size();
    }

    public Field field(int index) {
        return fields.get(index);
    }

    public Field field(String name) {
        return fields.get(indexOf(name));
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public boolean has(String name) {
        return find(name) >= 0;
    }

    /** The index of a column that is known to be there. */
    public int indexOf(String name) {
        int index = find(name);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "no column " + Messages.quote(name) + Messages.suggestion(name, names()));
        }
        return index;
    }

    public int[] indexesOf(List<String> names) {
        return names.stream().mapToInt(this::indexOf).toArray();
    }

    /** The named columns, in the order given. */
    public Schema select(List<String> names) {
        return new Schema(names.stream().map(this::field).toList());
    }

    @Override
    public String toString() {
        return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "(", ")"));
    }

    private int find(String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
