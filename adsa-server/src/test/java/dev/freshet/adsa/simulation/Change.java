package dev.freshet.adsa.simulation;

/** One row of a sender's history. */
sealed interface Change {
    /** The sender and the row's number in its history, as a reject names them. */
    String origin();

    record Sale(String origin, long customer, String item, long amount, String note) implements Change {}

    record Customer(String origin, long id, String tier, long credit) implements Change {}

    record CustomerLeft(String origin, long id) implements Change {}
}
