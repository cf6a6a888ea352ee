package dev.freshet.engine.expr.syntax;

/** An expression that cannot be compiled. The caller knows where its text stands, and adds that to the message. */
public final class ExpressionException extends RuntimeException {
    private final int offset;

    public ExpressionException(int offset, String message) {
        super(message);
        this.offset = offset;
    }

    /** Where the fault lies, as an index into the SQL text; its length if the text ends too early. */
    public int offset() {
        return offset;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
