package dev.freshet.warehouse.jdbc.dialect;

/** The pieces of the shared statements that each database spells in its own way. */
public interface SqlSyntax {
    /** Text as a literal, which compares as the column beside it does. */
    String literal(String text);

    /** An expression's whole value as text. */
    String asText(String expression);

    /** An instant as a date and time in UTC, to the microsecond. */
    String asTimestamp(String instant);

    String daysAgo(int days);

    /** What makes a {@code SELECT} wait for the rows' writers and keep them out. It starts with a space. */
    String lockingClause();
}
