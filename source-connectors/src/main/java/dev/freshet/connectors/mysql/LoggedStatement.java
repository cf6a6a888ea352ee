package dev.freshet.connectors.mysql;

import static dev.freshet.records.Messages.quote;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** SQL from the binlog, understood just far enough to tell what it does to a table. */
final class LoggedStatement {
    /** What a statement does to the rows and columns that are followed. */
    enum Effect {
        NONE,
        TRUNCATES,
        /** The catalog tells whether it matters. */
        ALTERS,
        /** The table is dropped or replaced, or loses rows or a followed column, with no event for a row. */
        BREAKS,
        /** It changes rows, and was logged as text in place of them. */
        WRITES
    }

    private static final Pattern TOKEN = Pattern.compile(
            "/\\*M?![0-9]*+|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+|'(?:[^'\\\\]++|\\\\.)*+'"
                    + "|`((?:[^`]++|``)*+)`|\"([^\"]*+)\"|([\\w$\\x{80}-\\x{10FFFF}]++|[.,])",
            Pattern.DOTALL);
    private static final Set<String> FILLERS = Set.of(
            "TABLE",
            "TABLES",
            "INTO",
            "IF",
            "NOT",
            "EXISTS",
            "ONLINE",
            "IGNORE",
            "LOW_PRIORITY",
            "HIGH_PRIORITY",
            "DELAYED",
            "COLUMN",
            "OR",
            "REPLACE");

    /** What else an ALTER can drop. These words are reserved, so no bare column has such a name. */
    private static final String NO_COLUMN = "INDEX|KEY|PRIMARY|FOREIGN|CONSTRAINT|CHECK|DEFAULT";

    /** The word is in upper case, and empty for a quoted name. */
    private record Token(String text, String word) {}

    private final String sql;
    private final String defaultDatabase;
    private final boolean foldsNames;
    private final List<Token> tokens = new ArrayList<>();

    LoggedStatement(String sql, String defaultDatabase, boolean foldsNames) {
        this.sql = sql;
        this.defaultDatabase = defaultDatabase;
        this.foldsNames = foldsNames;
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group(3) != null) {
                tokens.add(new Token(token.group(3), token.group(3).toUpperCase(Locale.ROOT)));
            } else if (token.group(1) != null || token.group(2) != null) {
                tokens.add(new Token(
                        token.group(1) == null ? token.group(2) : token.group(1).replace("``", "`"), ""));
            }
        }
        if (word(0).equals("SET") && word(1).equals("STATEMENT")) {
            tokens.subList(0, Math.min(tokens.size(), indexOf("FOR") + 1)).clear();
        }
    }

    boolean begins() {
        return word(0).equals("BEGIN") || (word(0).equals("XA") && word(1).equals("START"));
    }

    boolean ends() {
        return (word(0).matches("COMMIT|ROLLBACK") && tokens.size() == 1)
                || (word(0).equals("XA") && word(1).matches("COMMIT|ROLLBACK"));
    }

    /** Whether it takes back row events that are in the binlog all the same. */
    boolean rollsBack() {
        return word(0).equals("ROLLBACK");
    }

    boolean mayMoveColumns() {
        return IntStream.range(0, tokens.size())
                .anyMatch(at -> word(at).matches("FIRST|AFTER")
                        || (word(at).equals("DROP") && !word(at + 1).matches(NO_COLUMN)));
    }

    Effect effectOn(TableName table, List<String> columns) {
        int target = afterFillers(1);
        boolean ofTable = indexOf("TABLE") < target || indexOf("TABLES") < target;
        return switch (word(0)) {
            case "TRUNCATE" -> when(names(target, table), Effect.TRUNCATES);
            case "ALTER" -> ofTable ? alteration(target, table, columns) : Effect.NONE;
            case "CREATE" -> when(ofTable && word(1).equals("OR") && names(target, table), Effect.BREAKS);
            case "RENAME" -> when(ofTable && mentions(table, tokens.size()), Effect.BREAKS);
            case "DROP" ->
                when(
                        word(1).matches("DATABASE|SCHEMA")
                                ? is(afterFillers(2), table.database())
                                : ofTable && mentions(table, tokens.size()),
                        Effect.BREAKS);
            case "INSERT", "REPLACE" -> when(names(target, table), Effect.WRITES);
            case "UPDATE" -> when(mentions(table, indexOf("SET")), Effect.WRITES);
            case "DELETE" -> when(mentions(table, indexOf("WHERE")), Effect.WRITES);
            case "LOAD", "WITH" -> when(mentions(table, tokens.size()), Effect.WRITES);
            default -> Effect.NONE;
        };
    }

    @Override
    public String toString() {
        return quote(sql.strip());
    }

    private Effect alteration(int target, TableName table, List<String> columns) {
        if (!names(target, table)) {
            return when(indexOf("EXCHANGE") < tokens.size() && mentions(table, tokens.size()), Effect.BREAKS);
        }
        boolean breaks = indexOf("IGNORE") < target;
        for (int at = target + 1; at < tokens.size(); at++) {
            int object = afterFillers(at + 1);
            boolean ofColumn = object < tokens.size()
                    && columns.stream().anyMatch(tokens.get(object).text()::equalsIgnoreCase);
            boolean ofRows = word(at + 1).equals("PARTITION") || word(at + 1).equals("TABLESPACE");
            breaks |= switch (word(at)) {
                case "DROP" -> ofColumn || ofRows;
                case "TRUNCATE", "EXCHANGE", "DISCARD", "IMPORT" -> ofRows;
                case "CHANGE" ->
                    ofColumn
                            && object + 1 < tokens.size()
                            && !tokens.get(object)
                                    .text()
                                    .equalsIgnoreCase(tokens.get(object + 1).text());
                case "RENAME" ->
                    word(at + 1).equals("COLUMN") ? ofColumn : !word(at + 1).matches("INDEX|KEY");
                default -> false;
            };
        }
        return breaks ? Effect.BREAKS : Effect.ALTERS;
    }

    private boolean mentions(TableName table, int before) {
        return IntStream.range(1, before).anyMatch(at -> !word(at - 1).equals(".") && names(at, table));
    }

    private boolean names(int at, TableName table) {
        return word(at + 1).equals(".")
                ? is(at, table.database()) && is(at + 2, table.table())
                : same(defaultDatabase, table.database()) && is(at, table.table());
    }

    private boolean is(int at, String name) {
        return at < tokens.size() && same(tokens.get(at).text(), name);
    }

    private boolean same(String name, String other) {
        return foldsNames ? name.equalsIgnoreCase(other) : name.equals(other);
    }

    private int afterFillers(int from) {
        int at = from;
        while (FILLERS.contains(word(at))) {
            at++;
        }
        return at;
    }

    /** The number of tokens if the word is not there. */
    private int indexOf(String word) {
        return IntStream.range(0, tokens.size())
                .filter(at -> word(at).equals(word))
                .findFirst()
                .orElse(tokens.size());
    }

    private String word(int at) {
        return at < tokens.size() ? tokens.get(at).word() : "";
    }

    private static Effect when(boolean condition, Effect effect) {
        return condition ? effect : Effect.NONE;
    }
}
