package dev.freshet.lazy.text;

import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the columns that hold what several files have. They are matched by name. */
final class SchemaMerger {
    /** The type of a column that had no value to judge by. It gives way to any other. */
    static final Type UNSEEN = Type.BYTES;

    /** DuckDB keeps a decimal of up to this many digits in a long. */
    private static final int ROOMY_DIGITS = 18;

    private SchemaMerger() {}

    static Schema union(List<Schema> schemas) {
        Map<String, Field> fields = new LinkedHashMap<>();
        for (Schema schema : schemas) {
            for (Field field : schema.fields()) {
                fields.merge(
                        DuckNames.fold(field.name()),
                        new Field(field.name(), roomy(field.type()), true),
                        (first, next) -> new Field(first.name(), wider(first.type(), next.type()), true));
            }
        }
        return new Schema(fields.values().stream()
                .map(field -> field.type().equals(UNSEEN) ? new Field(field.name(), Type.TEXT, true) : field)
                .toList());
    }

    private static Type roomy(Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            return Type.decimal(type.precision() > ROOMY_DIGITS ? Type.MAX_DECIMAL_DIGITS : ROOMY_DIGITS, type.scale());
        }
        return type.isInteger() ? Type.BIGINT : type;
    }

    private static Type wider(Type one, Type other) {
        if (one.equals(other) || other.equals(UNSEEN)) {
            return one;
        } else if (one.equals(UNSEEN)) {
            return other;
        } else if (one.isExactNumber() && other.isExactNumber()) {
            return Type.decimal(Type.MAX_DECIMAL_DIGITS, Math.max(one.scale(), other.scale()));
        } else if (one.isNumber() && other.isNumber()) {
            return Type.DOUBLE;
        } else if (Set.of(Type.DATE, Type.TIMESTAMP, Type.INSTANT).containsAll(List.of(one, other))) {
            return one.equals(Type.INSTANT) || other.equals(Type.INSTANT) ? Type.INSTANT : Type.TIMESTAMP;
        }
        return Type.TEXT;
    }
}
