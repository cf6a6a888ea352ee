package dev.freshet.experiments.bounds;

/** One load that a small heap must bear. */
interface BoundsTrial {
    /**
     * What a run found, once the warehouse was seen to hold the right rows.
     *
     * @param nanos from the first row made to the last one loaded
     */
    record Outcome(String size, long nanos, String remarks) {}

    /** Runs at that share of its full size, and throws if the warehouse is ever wrong. */
    Outcome run(SmallService service, double scale) throws Exception;
}
