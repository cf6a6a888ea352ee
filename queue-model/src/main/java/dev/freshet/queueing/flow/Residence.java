package dev.freshet.queueing.flow;

/** How long a row stays in a queue or a whole flow, service included, and how many are there. Infinite if overloaded. */
public record Residence(double meanSeconds, double meanRows) {}
