package dev.freshet.pipeline;

/** The setting {@code quotients}: what {@code /} on exact numbers gives to the rest of its expression. */
public enum Quotients {
    /** The exact fraction. Only the expression's final value is rounded. */
    EXACT,
    /** A decimal that is already rounded to the quotient's type. */
    ROUNDED
}
