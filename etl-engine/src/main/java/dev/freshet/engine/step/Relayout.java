package dev.freshet.engine.step;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.expr.Casts;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Turns values that {@link RowCodec} wrote under one list of columns into those of another.
 *
 * @param kept the columns whose values carry over. The others become NULL
 */
public record Relayout(Schema before, Schema after, Set<String> kept, ZoneId zone) {
    /** Whether stored values would come out as they went in. */
    public boolean changesNothing() {
        return before.names().equals(after.names())
                && kept.size() == after.size()
                && kept.stream()
                        .allMatch(name -> encoding(before.field(name).type())
                                .equals(encoding(after.field(name).type())));
    }

    /** The same for two types exactly when equal values have equal bytes. */
    public static String encoding(Type type) {
        return type.isText() ? "text" : type.isExactNumber() ? "exact " + type.scale() : type.toString();
    }

    /** Reads one row's values, and writes their counterparts. */
    public ByteWriter copy(ByteReader in, ByteWriter out) {
        for (byte[] value : values(in)) {
            out.write(value);
        }
        return out;
    }

    public byte[] apply(byte[] values) {
        return copy(new ByteReader(values), new ByteWriter()).toByteArray();
    }

    /** Reads one row's values, and returns their counterparts one by one. */
    public byte[][] values(ByteReader in) {
        Map<String, byte[]> old = new HashMap<>();
        for (Field field : before.fields()) {
            int start = in.position();
            RowCodec.skip(in);
            old.put(field.name(), Arrays.copyOfRange(in.array(), start, in.position()));
        }
        return after.fields().stream()
                .map(field -> kept.contains(field.name())
                        ? widened(requireNonNull(old.get(field.name())), field)
                        : bytes(Column.nulls(field.type(), 1)))
                .toArray(byte[][]::new);
    }

    private byte[] widened(byte[] value, Field field) {
        Field old = before.field(field.name());
        if (old.type().scale() == field.type().scale()) {
            return value;
        }
        PackBuilder row = new PackBuilder(Schema.of(old.orNull()), 1);
        RowCodec.read(new ByteReader(value), row.column(0));
        row.endRow();
        return bytes(Casts.conform(row.build(), Schema.of(field), zone).column(0));
    }

    private static byte[] bytes(Column value) {
        return RowCodec.write(value, 0, new ByteWriter()).toByteArray();
    }
}
