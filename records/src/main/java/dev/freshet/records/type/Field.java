package dev.freshet.records.type;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A named column of a schema. */
public record Field(String name, Type type, boolean nullable) {
    private static final Pattern NOT_NULL = Pattern.compile("\\snot\\s+null\\s*$", Pattern.CASE_INSENSITIVE);

    /**
     * Reads a declaration as the pipeline file spells it, such as {@code decimal(12,2) not null}.
     *
     * @throws IllegalArgumentException with a message for the user
     */
    public static Field of(String name, String declaration) {
        Matcher notNull = NOT_NULL.matcher(declaration);
        boolean required = notNull.find();
        return new Field(
                name, Type.parse(required ? declaration.substring(0, notNull.start()) : declaration), !required);
    }

    public Field named(String newName) {
        return new Field(newName, type, nullable);
    }

    public Field orNull() {
        return new Field(name, type, true);
    }

    /** What {@link #of} reads. */
    public String declaration() {
        return nullable ? type.toString() : type + " not null";
    }

    @Override
    public String toString() {
        return name + " " + declaration();
    }
}
