package dev.freshet.connectors.tail;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Passes each notice on only once, although every poll finds its cause again. */
final class DistinctNotices {
    private static final int REMEMBERED = 10_000;

    private final Consumer<String> listener;
    private final Set<String> said = new LinkedHashSet<>();

    DistinctNotices(Consumer<String> listener) {
        this.listener = listener;
    }

    void say(String message) {
        if (said.add(message)) {
            listener.accept(message);
        }
        if (said.size() > REMEMBERED) {
            said.remove(said.iterator().next());
        }
    }
}
