package dev.freshet.engine.views;

import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.sql.SqlToken;
import dev.freshet.pipeline.sql.SqlTokenizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A word, a symbol or a whole parenthesis of a query. Queries are read by hand, and no deeper than this, because a
 * view may use all of its warehouse's dialect, and a parser with a grammar refuses whatever it does not know.
 *
 * @param text a name without its quotes
 * @param index where it starts in the query
 * @param inside what a parenthesis holds
 */
record QueryToken(Kind kind, String text, int index, List<QueryToken> inside) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        SYMBOL,
        PARENTHESIS
    }

    /** The limit on nesting, which bounds the recursion of all code that walks the tokens. */
    private static final int DEEPEST = 100;

    /** To MySQL {@code a--1} is a subtraction, and to DuckDB {@code #1} is a column. */
    private static final Pattern PERHAPS_CODE = Pattern.compile("#[0-9]|--[0-9(]|(?<=[\\p{L}\\p{N}_)`])--[^\\s-]");

    /** The tokens of the one statement that a setting holds. */
    static List<QueryToken> read(Setting sql) {
        Deque<QueryToken> open = new ArrayDeque<>();
        QueryToken whole = new QueryToken(Kind.PARENTHESIS, "", 0, new ArrayList<>());
        open.push(whole);
        for (SqlToken next : SqlTokenizer.ANY_WAREHOUSE.tokenize(sql.text())) {
            if (next.kind() == SqlToken.Kind.COMMENT) {
                requirePlainComment(next.start(), sql);
                continue;
            }
            QueryToken token = of(next, sql);
            if (token.isSymbol(")") && open.size() > 1) {
                open.pop();
            } else if (token.isSymbol(")")) {
                throw sql.errorAt(token.index, "this parenthesis was never opened");
            } else {
                open.getFirst().inside.add(token);
            }
            if (token.kind == Kind.PARENTHESIS) {
                open.push(token);
            }
            if (open.size() > DEEPEST) {
                throw sql.errorAt(token.index, "parentheses nest more than " + DEEPEST + " deep; split the view");
            }
        }
        if (open.size() > 1) {
            throw sql.errorAt(open.getFirst().index, "this parenthesis is never closed");
        }
        return whole.inside;
    }

    /** The runs of tokens between commas. */
    static List<List<QueryToken>> splitAtCommas(List<QueryToken> tokens) {
        List<List<QueryToken>> runs = new ArrayList<>();
        int start = 0;
        for (int i = 0; i <= tokens.size(); i++) {
            if (i == tokens.size() || tokens.get(i).isSymbol(",")) {
                runs.add(tokens.subList(start, i));
                start = i + 1;
            }
        }
        return runs;
    }

    /** The tokens, and all that lie inside them. */
    static Stream<QueryToken> atAnyDepth(List<QueryToken> tokens) {
        return tokens.stream().flatMap(token -> Stream.concat(Stream.of(token), atAnyDepth(token.inside)));
    }

    /** The token at an index. Beyond either end of the list it is an empty symbol, which matches nothing. */
    static QueryToken at(List<QueryToken> tokens, int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : new QueryToken(Kind.SYMBOL, "", 0, List.of());
    }

    boolean is(String keyword) {
        return kind == Kind.WORD && text.equalsIgnoreCase(keyword);
    }

    boolean isAny(Set<String> keywords) {
        return kind == Kind.WORD && keywords.contains(folded());
    }

    boolean isSymbol(String symbol) {
        return kind == Kind.SYMBOL && text.equals(symbol);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    boolean names(String name) {
        return isName() && text.equalsIgnoreCase(name);
    }

    boolean isParenthesis() {
        return kind == Kind.PARENTHESIS;
    }

    String folded() {
        return text.toLowerCase(Locale.ROOT);
    }

    private static void requirePlainComment(int index, Setting sql) {
        Matcher code = PERHAPS_CODE.matcher(sql.text()).useTransparentBounds(true);
        if (code.region(index, sql.text().length()).lookingAt()) {
            throw sql.errorAt(
                    index,
                    "databases differ on whether this is a comment; start a comment with \"-- \", subtract with"
                            + " \"- -\", and call a column by its name");
        }
    }

    /** Refuses whatever the dialects would read differently, so that no table's name can hide in it. */
    private static QueryToken of(SqlToken token, Setting sql) {
        int index = token.start();
        if (token.is("$$")) {
            throw sql.errorAt(index, "write this text between single quotes");
        } else if (token.is("(")) {
            return new QueryToken(Kind.PARENTHESIS, token.text(), index, new ArrayList<>());
        }
        Kind kind = switch (token.kind()) {
            case WORD -> Kind.WORD;
            case STRING -> Kind.STRING;
            case QUOTED_NAME -> Kind.QUOTED_NAME;
            case UNCLOSED_QUOTE -> throw sql.errorAt(index, "this quote is never closed");
            case UNCLOSED_COMMENT ->
                throw sql.errorAt(index, "this comment is never closed, or holds code; take it out");
            default -> Kind.SYMBOL;
        };
        String written = sql.text().substring(index, token.end());
        if (written.replace("\\\\", "").contains("\\" + written.charAt(0))) {
            throw sql.errorAt(index, "databases differ on a backslash before a quote; double the quote instead");
        }
        return new QueryToken(kind, token.text(), index, List.of());
    }
}
