package dev.freshet.engine.expr;

import dev.freshet.engine.expr.Token.Kind;
import dev.freshet.records.Messages;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The tokens of an expression, as the placeholders of its {@link Outline} stand for them. JSqlParser's tree has no
 * place for most operators; but it is visited in the order of the text, so a cursor over the tokens finds them.
 */
final class Leaves {
    private final List<Token> tokens;
    private final Schema input;
    private final ZoneId zone;
    private final Set<String> columnsRead = new LinkedHashSet<>();
    private int cursor;

    Leaves(List<Token> tokens, Schema input, ZoneId zone) {
        this.tokens = tokens;
        this.input = input;
        this.zone = zone;
    }

    Set<String> columnsRead() {
        return columnsRead;
    }

    boolean isColumn(String name) {
        return input.names().stream().anyMatch(name::equalsIgnoreCase);
    }

    /** The token behind a placeholder, or so many after it. */
    Token peek(String placeholder, int distance) {
        return tokens.get(Outline.tokenIndex(placeholder) + distance);
    }

    /** The first token that has not been visited, other than a closing bracket. */
    Token next() {
        return tokens.stream()
                .skip(cursor)
                .filter(token -> !token.is(")"))
                .findFirst()
                .orElseThrow();
    }

    /** Visits the token behind a placeholder. */
    Token take(String placeholder) {
        cursor = Outline.tokenIndex(placeholder) + 1;
        return tokens.get(cursor - 1);
    }

    /** Visits the next of these keywords, and says where it stands. */
    int offsetOf(String... keywords) {
        for (int at = cursor; at < tokens.size(); at++) {
            if (Arrays.asList(keywords).contains(tokens.get(at).keyword())) {
                cursor = at + 1;
                return tokens.get(at).offset();
            }
        }
        return next().offset();
    }

    Type type(String placeholder) {
        TypeName name = TypeName.read(tokens, Outline.tokenIndex(placeholder));
        cursor = name.end();
        return name.type();
    }

    /** The literal or the column behind a placeholder. */
    Node value(String placeholder) {
        Token token = take(placeholder);
        Token next = tokens.get(cursor);
        return switch (token.kind()) {
            case NUMBER -> Literals.number(token.text(), token.offset());
            case STRING -> Literals.typed(token.text(), Type.TEXT, zone, token.offset());
            case QUOTED_NAME -> column(token);
            case WORD -> next.kind() == Kind.STRING ? typedLiteral(token, next, placeholder) : word(token);
            case SYMBOL, END -> throw token.unexpected("");
        };
    }

    private Node typedLiteral(Token prefix, Token text, String placeholder) {
        if (prefix.is("x")) {
            return Literals.hex(text.text(), prefix.offset());
        } else if (prefix.is("interval")) {
            throw Interval.misplaced(prefix);
        } else if (!Set.of("date", "timestamp", "datetime", "timestamptz", "instant")
                .contains(prefix.keyword())) {
            throw text.unexpected("");
        }
        return Literals.typed(text.text(), type(placeholder), zone, text.offset());
    }

    private Node word(Token token) {
        return switch (token.keyword()) {
            case "null" -> Node.literal(Type.TEXT, null, token.offset());
            case "true", "false" -> Node.literal(Type.BOOLEAN, token.is("true"), token.offset());
            default -> column(token);
        };
    }

    private Node column(Token token) {
        String name = token.text();
        List<String> matches = input.has(name)
                ? List.of(name)
                : input.names().stream().filter(name::equalsIgnoreCase).toList();
        if (matches.isEmpty()) {
            Functions.refuseUnrepeatable(token.keyword(), token.offset());
            String advice = token.kind() == Kind.QUOTED_NAME ? " (text goes in single quotes)" : "";
            throw token.error("no column " + Messages.quote(name) + advice + Messages.suggestion(name, input.names()));
        } else if (matches.size() > 1) {
            throw token.error(Messages.quote(name) + " could be " + Messages.quote(matches.get(0)) + " or "
                    + Messages.quote(matches.get(1)) + "; write it in the same case as the column");
        }
        columnsRead.add(matches.get(0));
        return Node.column(input, input.indexOf(matches.get(0)), token.offset());
    }
}
