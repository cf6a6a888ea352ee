package dev.freshet.formats.parquet;

import dev.freshet.records.type.Decimals;
import dev.freshet.records.type.Type;

/**
 * A column of a Parquet file, or a member of a struct. A struct is followed by its members, at any depth.
 *
 * @param path the names of its structs and its own, joined by dots
 * @param type the one that holds all its values
 * @param descendants how many of the columns that follow lie within it
 */
public record ParquetColumn(String name, String path, Type type, Trait trait, int descendants) {
    /** What its type does not tell. */
    public enum Trait {
        NONE,
        STRUCT,
        /** Parquet's null type, which a writer gives a column that has no values. */
        UNTYPED,
        /** An old kind of time, which does not say whether it is in UTC. */
        INT96,
        /** It is or holds a decimal of over 38 digits, which DuckDB rounds to a double. */
        ROUNDED
    }

    /** Whether a record holds its values as text, rather than as longs. Bytes are in Base64. */
    boolean isSpelled() {
        return trait != Trait.STRUCT
                && (type.isVariableWidth()
                        || (type.kind() == Type.Kind.DECIMAL && type.precision() > Decimals.LONG_DIGITS));
    }
}
