package dev.freshet.pipeline;

import java.nio.file.Path;

/** A place in a pipeline file. Lines and columns count from 1. */
public record Place(Path file, int line, int column) {
    public PipelineException error(String message) {
        return new PipelineException(this, message);
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
