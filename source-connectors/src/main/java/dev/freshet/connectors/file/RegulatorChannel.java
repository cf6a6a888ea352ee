package dev.freshet.connectors.file;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.Optional;

/** A channel over the flow regulator's protocol. */
record RegulatorChannel(DirectSender sender) implements SendChannel {
    @Override
    public Optional<String> cursor() {
        return sender.cursor();
    }

    @Override
    public void send(Changes changes, String cursor) throws InterruptedException {
        sender.send(changes, cursor);
    }

    @Override
    public void awaitStaged() throws InterruptedException {
        sender.awaitStaged();
    }

    @Override
    public boolean awaitLoaded(Duration timeout) throws InterruptedException {
        return sender.awaitLoaded(timeout);
    }

    @Override
    public DirectSender.Progress progress() {
        return sender.progress();
    }

    @Override
    public void close() {
        sender.close();
    }
}
