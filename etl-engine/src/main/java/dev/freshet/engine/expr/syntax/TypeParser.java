package dev.freshet.engine.expr.syntax;

import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.records.type.Type;
import java.util.Set;

/** Reads a type as an expression spells it: as the pipeline file does, or by one of SQL's other names for it. */
final class TypeParser {
    private static final Set<String> LATER_WORDS = Set.of("precision", "varying", "with", "without", "time", "zone");

    private TypeParser() {}

    static Type read(TokenCursor tokens) {
        SqlToken first = tokens.take();
        if (first.kind() != SqlToken.Kind.WORD) {
            throw TokenCursor.unexpected(first, "; a type belongs here");
        }
        StringBuilder name = new StringBuilder(first.keyword());
        while (LATER_WORDS.contains(tokens.peek().keyword())) {
            name.append(' ').append(tokens.take().keyword());
        }
        StringBuilder size = new StringBuilder();
        for (boolean open = tokens.peek().is("("); open; open = !tokens.take().is(")")) {
            if (tokens.peek().kind() == SqlToken.Kind.END) {
                throw TokenCursor.unexpected(tokens.peek(), "");
            }
            size.append(tokens.peek().text());
        }
        try {
            return Type.parse(ownName(name.toString(), !size.isEmpty()) + size);
        } catch (IllegalArgumentException e) {
            throw TokenCursor.error(first, String.valueOf(e.getMessage()));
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
