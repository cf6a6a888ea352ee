package dev.freshet.pipeline;

import dev.freshet.records.FreshetException;

/** A mistake in a pipeline file, with its place. */
public final class PipelineException extends FreshetException {
    PipelineException(Place place, String message) {
        super(Fault.USAGE, place + ": " + message);
    }
}
