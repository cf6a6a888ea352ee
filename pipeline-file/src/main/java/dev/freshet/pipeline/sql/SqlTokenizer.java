package dev.freshet.pipeline.sql;

import dev.freshet.pipeline.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts SQL text into tokens by the rules of one dialect. It is written by hand because a library's tokenizer either
 * serves all dialects at once, and so misreads each, or refuses what its grammar does not know.
 */
public final class SqlTokenizer {
    private static final String NOTHING = "(?!)";

    /** Standard SQL, with backticks too. */
    public static final SqlTokenizer STANDARD = new SqlTokenizer(
            pattern(
                    /* blank= */ "[\\s\\h]++",
                    /* comment= */ "--.*+|/\\*(?s:.*?)\\*/",
                    /* word= */ "[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*+",
                    /* number= */ "(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?",
                    /* symbol= */ "<>|!=|<=|>=|==|::|\\|\\|"),
            true,
            false);

    /**
     * For a query that any of the warehouses may run. Whatever one of them takes for a comment is a comment, except
     * one that MySQL would run as code. The opening of a dollar quote is a symbol.
     */
    public static final SqlTokenizer ANY_WAREHOUSE = new SqlTokenizer(
            pattern(
                    /* blank= */ "\\s++",
                    /* comment= */ "(?:--|#)[^\\n]*+|/\\*(?!M?!)(?s:.*?)\\*/",
                    /* word= */ "[\\p{L}\\p{N}_][\\p{L}\\p{N}_$]*+",
                    /* number= */ NOTHING,
                    /* symbol= */ "::|\\$\\$"),
            true,
            false);

    private static final Pattern MYSQL = mySqlPattern("!");
    private static final Pattern MARIADB = mySqlPattern("M?!");

    private final Pattern pattern;
    private final boolean ansiQuotes;
    private final boolean backslashEscapes;

    private SqlTokenizer(Pattern pattern, boolean ansiQuotes, boolean backslashEscapes) {
        this.pattern = pattern;
        this.ansiQuotes = ansiQuotes;
        this.backslashEscapes = backslashEscapes;
    }

    /**
     * Reads text as a session of MySQL or MariaDB does.
     *
     * @param ansiQuotes whether double quotes enclose a name rather than a string
     * @param backslashEscapes whether a backslash keeps the next character from ending a string
     */
    public static SqlTokenizer mySql(boolean mariaDb, boolean ansiQuotes, boolean backslashEscapes) {
        return new SqlTokenizer(mariaDb ? MARIADB : MYSQL, ansiQuotes, backslashEscapes);
    }

    /** The server runs what a comment with this mark holds after its version number, so only its two ends are skipped. */
    private static Pattern mySqlPattern(String codeMark) {
        return pattern(
                /* blank= */ "[\\x00- ]++|/\\*" + codeMark + "[0-9]*+|\\*/",
                /* comment= */ "(?:#|--(?![^\\x00- ]))[^\\n]*+|/\\*(?s:.*?)\\*/",
                /* word= */ "[0-9A-Za-z_$\\x{80}-\\x{10FFFF}]++",
                /* number= */ NOTHING,
                /* symbol= */ NOTHING);
    }

    /** The parts are tried in this order, and any other character is a symbol by itself. */
    private static Pattern pattern(String blank, String comment, String word, String number, String symbol) {
        return Pattern.compile("(?<blank>" + blank + ")|(?<comment>" + comment + ")|(?<unclosed>/\\*(?s:.*+))"
                + "|(?<word>" + word + ")|(?<number>" + number + ")|(?<quote>['\"`])|" + symbol + "|(?s:.)");
    }

    /** Every token of the text, in order. */
    public List<SqlToken> tokenize(String sql) {
        List<SqlToken> tokens = new ArrayList<>();
        Matcher next = pattern.matcher(sql);
        for (int at = 0; next.find(at); ) {
            if (next.start("blank") >= 0) {
                at = next.end();
                continue;
            }
            SqlToken token =
                    next.start("quote") >= 0 ? quoted(sql, at) : new SqlToken(kind(next), next.group(), at, next.end());
            tokens.add(token);
            at = token.end();
        }
        return tokens;
    }

    private static Kind kind(Matcher found) {
        if (found.start("word") >= 0) {
            return Kind.WORD;
        } else if (found.start("number") >= 0) {
            return Kind.NUMBER;
        } else if (found.start("unclosed") >= 0) {
            return Kind.UNCLOSED_COMMENT;
        }
        return found.start("comment") >= 0 ? Kind.COMMENT : Kind.SYMBOL;
    }

    private SqlToken quoted(String sql, int start) {
        char quote = sql.charAt(start);
        Kind kind = quote == '`' || (quote == '"' && ansiQuotes) ? Kind.QUOTED_NAME : Kind.STRING;
        StringBuilder text = new StringBuilder();
        for (int at = start + 1; at < sql.length(); at++) {
            char next = sql.charAt(at);
            boolean hasMore = at + 1 < sql.length();
            if (next == quote && hasMore && sql.charAt(at + 1) == quote) {
                text.append(sql.charAt(++at));
            } else if (next == quote) {
                return new SqlToken(kind, text.toString(), start, at + 1);
            } else if (next == '\\' && hasMore && backslashEscapes && kind == Kind.STRING) {
                text.append(next).append(sql.charAt(++at));
            } else {
                text.append(next);
            }
        }
        return new SqlToken(Kind.UNCLOSED_QUOTE, text.toString(), start, sql.length());
    }
}
