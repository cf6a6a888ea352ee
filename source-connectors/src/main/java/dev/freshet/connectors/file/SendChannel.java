package dev.freshet.connectors.file;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.Optional;

/** One file's channel to the staging area, which remembers the last cursor that was sent through it. */
public interface SendChannel extends AutoCloseable {
    /** Opens the channel of a sender's name. */
    interface Opener {
        SendChannel open(String sender) throws InterruptedException;
    }

    Optional<String> cursor();

    void send(Changes changes, String cursor) throws InterruptedException;

    void awaitStaged() throws InterruptedException;

    /** Whether the warehouse got, in time, all that was ever sent under this name. */
    boolean awaitLoaded(Duration timeout) throws InterruptedException;

    DirectSender.Progress progress();

    @Override
    void close();
}
