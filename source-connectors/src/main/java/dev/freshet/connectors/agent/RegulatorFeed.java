package dev.freshet.connectors.agent;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A feed over the flow regulator's protocol. */
record RegulatorFeed(DirectSender sender, Gate gate, Consumer<Feed> onClose) implements Feed {
    /** Returns once the source's rows may be sent. */
    interface Gate {
        void pass(String source, Feed feed) throws InterruptedException;
    }

    @Override
    public Optional<String> cursor() {
        return sender.cursor();
    }

    @Override
    public void send(List<Changes> changes, String cursor) throws InterruptedException {
        admit(changes);
        sender.send(changes, cursor, true);
    }

    @Override
    public void sendFragment(List<Changes> changes) throws InterruptedException {
        admit(changes);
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

    private void admit(List<Changes> changes) throws InterruptedException {
        for (Changes some : changes) {
            gate.pass(some.source(), this);
        }
        requireAlive();
    }
}
