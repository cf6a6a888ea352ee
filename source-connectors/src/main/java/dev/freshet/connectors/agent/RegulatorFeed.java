package dev.freshet.connectors.agent;

import dev.freshet.records.block.Changes;
import dev.freshet.regulator.internal.DirectSender;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A feed over the flow regulator's protocol. */
record RegulatorFeed(DirectSender sender, Gate gate, Consumer<SourceFeed> onClose) implements SourceFeed {
    /** Waits until a source's changes may be sent, and returns those to send. */
    interface Gate {
        Changes pass(Changes changes, SourceFeed feed) throws InterruptedException;
    }

    @Override
    public Optional<String> cursor() {
        return sender.cursor();
    }

    @Override
    public void send(List<Changes> changes, String cursor) throws InterruptedException {
        sender.send(admitted(changes), cursor, true);
    }

    @Override
    public void sendFragment(List<Changes> changes) throws InterruptedException {
        sender.send(admitted(changes), cursor().orElse(""), false);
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

    private List<Changes> admitted(List<Changes> changes) throws InterruptedException {
        List<Changes> admitted = new ArrayList<>();
        for (Changes some : changes) {
            admitted.add(gate.pass(some, this));
        }
        requireAlive();
        return admitted;
    }
}
