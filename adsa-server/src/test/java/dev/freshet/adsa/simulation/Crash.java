package dev.freshet.adsa.simulation;

/** Ends a {@link Machine}'s process in the middle of a step. */
final class Crash extends RuntimeException {}
