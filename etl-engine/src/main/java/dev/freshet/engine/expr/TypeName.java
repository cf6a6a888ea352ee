package dev.freshet.engine.expr;

import dev.freshet.records.type.Type;
import java.util.List;
import java.util.Set;

/**
 * A type as an expression spells it: as the pipeline file does, or by one of SQL's other names for it.
 *
 * @param end the index of the token after it
 */
record TypeName(Type type, int end) {
    private static final Set<String> LATER_WORDS = Set.of("precision", "varying", "with", "without", "time", "zone");

    static TypeName read(List<Token> tokens, int start) {
        Token first = tokens.get(start);
        if (first.kind() != Token.Kind.WORD) {
            throw first.unexpected("; a type belongs here");
        }
        StringBuilder name = new StringBuilder(first.keyword());
        int at = start + 1;
        while (LATER_WORDS.contains(tokens.get(at).keyword())) {
            name.append(' ').append(tokens.get(at++).keyword());
        }
        StringBuilder size = new StringBuilder();
        for (boolean open = tokens.get(at).is("(");
                open;
                open = !tokens.get(at++).is(")")) {
            if (tokens.get(at).kind() == Token.Kind.END) {
                throw tokens.get(at).unexpected("");
            }
            size.append(tokens.get(at).text());
        }
        try {
            return new TypeName(Type.parse(ownName(name.toString(), !size.isEmpty()) + size), at);
        } catch (IllegalArgumentException e) {
            throw first.error(String.valueOf(e.getMessage()));
        }
    }

    private static String ownName(String name, boolean sized) {
        return switch (name) {
            case "bool" -> "boolean";
            case "integer", "smallint" -> "int";
            case "long", "signed" -> "bigint";
            case "numeric" -> "decimal";
            case "float", "real", "double precision" -> "double";
            case "varchar", "char", "character varying", "string" -> sized ? "varchar" : "text";
            case "binary", "varbinary", "blob", "bytea" -> "bytes";
            case "jsonb" -> "json";
            case "datetime", "timestamp without time zone" -> "timestamp";
            case "timestamptz", "timestamp with time zone" -> "instant";
            default -> name;
        };
    }
}
