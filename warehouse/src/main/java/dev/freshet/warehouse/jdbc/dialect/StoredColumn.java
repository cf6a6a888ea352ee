package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.type.Type;
import java.util.Set;

/**
 * A column as the database describes it.
 *
 * @param declaration its type in the database's words
 * @param kinds the kinds whose values it either keeps as they are or refuses aloud, as a narrower integer does
 * @param places the decimal places that it keeps of an exact number
 * @param foldsText whether it takes different text, such as "a" and "A", for equal
 */
public record StoredColumn(
        String name, String declaration, Set<Type.Kind> kinds, int places, boolean foldsText, Filling filling) {
    /** Who gives the column its value. */
    public enum Filling {
        /** The writer must. */
        REQUIRED,
        /** The database does, unless the writer has. */
        OPTIONAL,
        /** Only the database can. */
        GENERATED;

        public static Filling of(boolean generated, boolean required) {
            if (generated) {
                return GENERATED;
            }
            return required ? REQUIRED : OPTIONAL;
        }
    }

    boolean keeps(Type type) {
        return kinds.contains(type.kind()) && places >= type.scale();
    }
}
