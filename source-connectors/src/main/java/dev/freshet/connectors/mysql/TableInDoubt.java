package dev.freshet.connectors.mysql;

/** A table's rows may have changed with no event for them, or its events cannot be read with certainty. */
final class TableInDoubt extends Exception {
    private static final long serialVersionUID = 1;

    private final String finding;

    /** The finding goes on from the table's name, as in "was changed by …". */
    TableInDoubt(String finding) {
        super(finding);
        this.finding = finding;
    }

    String finding() {
        return finding;
    }
}
