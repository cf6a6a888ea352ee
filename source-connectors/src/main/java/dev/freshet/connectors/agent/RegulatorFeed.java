package dev.freshet.connectors.agent;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A feed over the flow regulator's protocol. */
record RegulatorFeed(DirectSender sender, Consumer<Feed> onClose) implements Feed {
    @Override
    public Optional<String> cursor() {
        return sender.cursor();
    }

    @Override
    public void send(List<Changes> changes, String cursor) throws InterruptedException {
        requireAlive();
        sender.send(changes, cursor, true);
    }

    @Override
    public void sendFragment(List<Changes> changes) throws InterruptedException {
        requireAlive();
        sender.send(changes, cursor().orElse(""), false);
    }

    @Override
    public void awaitStaged() throws InterruptedException {
        sender.awaitStaged();
    }

    @Override
    public void requireAlive() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        sender.awaitConnected();
    }

    @Override
    public void close() {
        sender.close();
        onClose.accept(this);
    }
}
