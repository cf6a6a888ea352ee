package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A statement, or a part of one, as its words, names, strings and signs. Comments are left out. */
final class SqlTokens {
    /**
     * How the session that ran a statement read its text.
     *
     * @param ansiQuotes whether double quotes enclose a name rather than a string
     */
    record Dialect(boolean mariaDb, boolean ansiQuotes, boolean backslashEscapes) {}

    /** The word is the text in upper case, and empty for a quoted name or a string. A string keeps its quotes. */
    private record Token(String text, String word) {}

    private final List<Token> tokens;

    private SqlTokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    static SqlTokens of(String sql, Dialect dialect) {
        List<Token> tokens = new ArrayList<>();
        for (int at = 0, end; at < sql.length(); at = end) {
            char first = sql.charAt(at);
            if (sql.startsWith("/*!", at) || (dialect.mariaDb() && sql.startsWith("/*M!", at))) {
                // The server runs what such a comment holds after its version number.
                end = sql.indexOf('!', at) + 1;
                while (end < sql.length() && Character.isDigit(sql.charAt(end))) {
                    end++;
                }
            } else if (sql.startsWith("/*", at)) {
                end = after("*/", sql, at + 2);
            } else if (sql.startsWith("*/", at)) {
                end = at + 2;
            } else if (first == '#' || (sql.startsWith("--", at) && (at + 2 == sql.length() || isBlank(sql, at + 2)))) {
                end = after("\n", sql, at);
            } else if (first == '`' || (first == '"' && dialect.ansiQuotes())) {
                end = afterQuoted(sql, at, false);
                String quote = String.valueOf(first);
                tokens.add(new Token(
                        sql.substring(at + 1, Math.max(at + 1, end - 1)).replace(quote + quote, quote), ""));
            } else if (first == '\'' || first == '"') {
                end = afterQuoted(sql, at, dialect.backslashEscapes());
                tokens.add(new Token(sql.substring(at, end), ""));
            } else {
                end = afterWord(sql, at);
                if (!isBlank(sql, at) && first != ';') {
                    String text = sql.substring(at, end);
                    tokens.add(new Token(text, text.toUpperCase(Locale.ROOT)));
                }
            }
        }
        return new SqlTokens(tokens);
    }

    int size() {
        return tokens.size();
    }

    /** Empty beyond either end. */
    String text(int at) {
        return at >= 0 && at < size() ? tokens.get(at).text() : "";
    }

    /** In upper case, and empty for what is quoted or beyond either end. */
    String word(int at) {
        return at >= 0 && at < size() ? tokens.get(at).word() : "";
    }

    boolean isAnyOf(int at, String... words) {
        return List.of(words).contains(word(at));
    }

    /** The number of tokens if the word is not there. */
    int indexOf(String word) {
        int at = 0;
        while (at < size() && !word(at).equals(word)) {
            at++;
        }
        return at;
    }

    /** The first place from this one on that holds none of these words. */
    int skip(int from, Set<String> words) {
        int at = from;
        while (words.contains(word(at))) {
            at++;
        }
        return at;
    }

    SqlTokens from(int start) {
        return between(start, size());
    }

    SqlTokens between(int start, int end) {
        return new SqlTokens(start < end ? tokens.subList(start, end) : List.of());
    }

    /** The parts between the commas that are outside all brackets. */
    List<SqlTokens> splitAtCommas() {
        List<SqlTokens> parts = new ArrayList<>();
        int start = 0;
        for (int at = 0, depth = 0; at < size(); at++) {
            depth += word(at).equals("(") ? 1 : word(at).equals(")") ? -1 : 0;
            if (depth == 0 && word(at).equals(",")) {
                parts.add(between(start, at));
                start = at + 1;
            }
        }
        parts.add(from(start));
        return parts;
    }

    /** The same for two spellings that differ only in white space, comments and the case of words. */
    @Override
    public String toString() {
        return tokens.stream()
                .map(token -> token.word().isEmpty() ? token.text() : token.word())
                .collect(joining(" "));
    }

    private static int after(String end, String sql, int from) {
        int at = sql.indexOf(end, from);
        return at < 0 ? sql.length() : at + end.length();
    }

    private static int afterQuoted(String sql, int start, boolean backslashEscapes) {
        char quote = sql.charAt(start);
        int at = start + 1;
        while (at < sql.length()) {
            char next = sql.charAt(at++);
            if ((next == '\\' && backslashEscapes) || (next == quote && at < sql.length() && sql.charAt(at) == quote)) {
                at++;
            } else if (next == quote) {
                return at;
            }
        }
        return sql.length();
    }

    /** Any other character stands alone. */
    private static int afterWord(String sql, int start) {
        int at = start;
        while (at < sql.length() && isOfWord(sql.charAt(at))) {
            at++;
        }
        return Math.max(at, start + 1);
    }

    private static boolean isOfWord(char character) {
        return character >= 0x80 || character == '_' || character == '$' || Character.isLetterOrDigit(character);
    }

    private static boolean isBlank(String sql, int at) {
        return sql.charAt(at) <= ' ';
    }
}
