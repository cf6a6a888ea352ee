package dev.freshet.connectors.mysql.schema;

import static java.util.stream.Collectors.joining;

import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.pipeline.sql.SqlTokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A statement, or a part of one, as its words, names, strings and signs. Comments are left out. */
public final class SqlTokens {
    /** The word is the text in upper case, and empty for a quoted name or a string. A string keeps its quotes. */
    private record Token(String text, String word) {}

    private final List<Token> tokens;

    private SqlTokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    public static SqlTokens of(String sql, SqlTokenizer dialect) {
        List<Token> tokens = new ArrayList<>();
        for (SqlToken token : dialect.tokenize(sql)) {
            switch (token.kind()) {
                case COMMENT, UNCLOSED_COMMENT -> {}
                case QUOTED_NAME -> tokens.add(new Token(token.text(), ""));
                case STRING, UNCLOSED_QUOTE -> tokens.add(new Token(sql.substring(token.start(), token.end()), ""));
                default -> {
                    if (!token.text().equals(";")) {
                        tokens.add(new Token(token.text(), token.text().toUpperCase(Locale.ROOT)));
                    }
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
}
