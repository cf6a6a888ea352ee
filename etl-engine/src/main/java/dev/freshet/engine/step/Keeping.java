package dev.freshet.engine.step;

/** What a step's state is worth when the pipeline is edited. */
public enum Keeping {
    /** It follows from the inputs' current rows, and can be made again from them. */
    DERIVED,
    /** It is what each row was given on arrival. A retraction gets back the same. */
    ANSWERS,
    /** It is numbers that were handed out. Asking again gives the same, and they are never forgotten. */
    KEYS,
    /** It is a past that no input has any more. */
    HISTORY,
    /** Nothing is known of it, so any edit that touches the step starts it afresh. */
    OPAQUE
}
