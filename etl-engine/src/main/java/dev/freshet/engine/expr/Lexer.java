package dev.freshet.engine.expr;

import dev.freshet.engine.expr.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts an expression into tokens by standard SQL's rules. JSqlParser's own lexer serves every dialect at once: it
 * takes {@code a // b} for a comment, and blank lines for the end of a statement.
 */
final class Lexer {
    static final int MAX_CHARACTERS = 65_536;

    private static final Pattern BLANK = Pattern.compile("[\\s\\h]+|--.*|/\\*(?s:.*?)\\*/");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_$]*");
    private static final Pattern NUMBER = Pattern.compile("(?:[0-9]+\\.?[0-9]*|\\.[0-9]+)(?:[eE][+-]?[0-9]+)?");
    private static final Pattern SYMBOL = Pattern.compile("<>|!=|<=|>=|==|::|\\|\\||[-+*/%=<>(),]");

    private final String sql;
    private final Matcher matcher;
    private final List<Token> tokens = new ArrayList<>();
    private int at;

    private Lexer(String sql) {
        this.sql = sql;
        this.matcher = BLANK.matcher(sql);
    }

    /** The tokens, of which the last is the end. */
    static List<Token> tokens(String sql) {
        if (sql.length() > MAX_CHARACTERS) {
            throw new ExpressionException(
                    MAX_CHARACTERS,
                    "an expression has at most " + MAX_CHARACTERS + " characters; put a long list in a lookup");
        }
        Lexer lexer = new Lexer(sql);
        while (lexer.at < sql.length()) {
            lexer.next();
        }
        lexer.tokens.add(new Token(Kind.END, "", sql.length()));
        return lexer.tokens;
    }

    private void next() {
        int start = at;
        char first = sql.charAt(start);
        if (first == '\'' || first == '"' || first == '`') {
            tokens.add(new Token(first == '\'' ? Kind.STRING : Kind.QUOTED_NAME, quoted(first), start));
        } else if (take(WORD)) {
            tokens.add(new Token(Kind.WORD, matcher.group(), start));
        } else if (take(NUMBER)) {
            tokens.add(new Token(Kind.NUMBER, matcher.group(), start));
        } else if (!take(BLANK)) {
            tokens.add(new Token(Kind.SYMBOL, symbol(), start));
        }
    }

    private String symbol() {
        if (sql.startsWith("/*", at)) {
            throw new ExpressionException(at, "this comment is never closed");
        } else if (!take(SYMBOL)) {
            String advice = switch (sql.charAt(at)) {
                case '.' -> "; a column needs no table before it, and a name with a dot in it needs double quotes";
                case '&', '|', '!' -> "; conditions are joined by and, or and not";
                case '^' -> "; use power(a, b)";
                default -> "";
            };
            throw new Token(Kind.SYMBOL, Character.toString(sql.codePointAt(at)), at).unexpected(advice);
        }
        return switch (matcher.group()) {
            case "!=" -> "<>";
            case "==" -> "=";
            default -> matcher.group();
        };
    }

    /** The text between quotes, in which two quotes stand for one. */
    private String quoted(char quote) {
        int start = at;
        do {
            at = sql.indexOf(quote, at + 1) + 1;
            if (at == 0) {
                throw new ExpressionException(start, "this quote is never closed");
            }
        } while (at < sql.length() && sql.charAt(at) == quote);
        String one = String.valueOf(quote);
        return sql.substring(start + 1, at - 1).replace(one + one, one);
    }

    private boolean take(Pattern pattern) {
        boolean found = matcher.usePattern(pattern).region(at, sql.length()).lookingAt();
        at = found ? matcher.end() : at;
        return found;
    }
}
