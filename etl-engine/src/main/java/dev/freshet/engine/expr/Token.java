package dev.freshet.engine.expr;

import dev.freshet.records.Messages;
import java.util.Locale;

/**
 * A word, name, literal or symbol.
 *
 * @param text as written, less any quotes
 */
record Token(Kind kind, String text, int offset) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL,
        END
    }

    /** A word in lower case, or a symbol; otherwise empty, so that no literal is taken for a keyword. */
    String keyword() {
        return kind == Kind.WORD || kind == Kind.SYMBOL ? text.toLowerCase(Locale.ROOT) : "";
    }

    boolean is(String keyword) {
        return keyword().equals(keyword);
    }

    ExpressionException error(String message) {
        return new ExpressionException(offset, message);
    }

    ExpressionException unexpected(String advice) {
        return error(
                (kind == Kind.END ? "the expression ends too early" : "unexpected " + Messages.quote(text)) + advice);
    }
}
