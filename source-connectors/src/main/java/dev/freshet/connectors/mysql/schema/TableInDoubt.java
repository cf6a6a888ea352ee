package dev.freshet.connectors.mysql.schema;

/** A table's rows may have changed with no event for them, or its events cannot be read with certainty. */
public final class TableInDoubt extends Exception {
    private static final long serialVersionUID = 1;

    private final String finding;

    /** The finding goes on from the table's name, as in "was changed by …". */
    public TableInDoubt(String finding) {
        super(finding);
        this.finding = finding;
    }

    public String finding() {
        return finding;
    }
}
