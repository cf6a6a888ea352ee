package dev.freshet.records;

import dev.freshet.records.FreshetException.Fault;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** Parts that are closed together, the last opened first: try-with-resources for things that outlive a block. */
public final class Resources implements AutoCloseable {
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    /** Builds something that owns the resources, and closes those opened so far if the building fails. */
    public static <T> T open(Function<Resources, T> builder) {
        Resources resources = new Resources();
        try {
            return builder.apply(resources);
        } catch (RuntimeException | Error e) {
            try (resources) {
                throw e;
            }
        }
    }

    public synchronized <T extends AutoCloseable> T add(T resource) {
        opened.push(resource);
        return resource;
    }

    /** Closes all, even after a failure, and then throws the first. */
    @Override
    public synchronized void close() {
        RuntimeException first = null;
        while (!opened.isEmpty()) {
            try {
                opened.pop().close();
            } catch (RuntimeException e) {
                first = first == null ? e : first;
            } catch (Exception e) {
                first = first == null ? new FreshetException(Fault.ENVIRONMENT, "cannot close: " + e, e) : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
