package dev.freshet.pipeline.sql;

import java.util.Locale;

/**
 * One word, literal, symbol or comment of SQL text.
 *
 * @param text as written, but without the quotes around it, and with a doubled quote as one
 * @param start the index of its first character in the SQL text
 * @param end the index after its last character
 */
public record SqlToken(Kind kind, String text, int start, int end) {
    /** The kinds of token. */
    public enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        /** A number, in a dialect that tells numbers from words. */
        NUMBER,
        /** An operator, or any character that belongs to no other kind. */
        SYMBOL,
        COMMENT,
        /** A comment that is never closed, or that the dialect cannot safely skip, with all the text after it. */
        UNCLOSED_COMMENT,
        /** A quote that is never closed, with all the text after it. */
        UNCLOSED_QUOTE,
        /** No token: it stands for whatever lies beyond the text. */
        END
    }

    public static SqlToken endOf(String sql) {
        return new SqlToken(Kind.END, "", sql.length(), sql.length());
    }

    /** A word in lower case, or a symbol. It is empty otherwise, so that nothing in quotes is taken for a keyword. */
    public String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
    }

    /** Whether it is this symbol, or this lower-case word in any case. */
    public boolean is(String keyword) {
        return keyword().equals(keyword);
    }
}
