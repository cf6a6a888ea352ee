package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Source;
import java.util.function.Consumer;

/** A source, its batcher and its spool. One thread writes and watches the clock, so time cuts no block during a write. */
final class SimulatedRegulator {
    private final EventScheduler scheduler;
    private final Source source;
    private final QueueLength open;
    private final SimulatedBatchServer spool;
    private long blocks;
    private boolean overdue;
    private double sampledBornSeconds;

    SimulatedRegulator(
            EventScheduler scheduler,
            Source source,
            QueueLength open,
            QueueLength spooling,
            Consumer<SimulatedBlock.Visit> ship) {
        this.scheduler = scheduler;
        this.source = source;
        this.open = open;
        this.spool = new SimulatedBatchServer(scheduler, spooling, source.spool(), batch -> {
            batch.forEach(ship);
            if (overdue) {
                cut();
            }
        });
    }

    void start() {
        scheduler.repeat(source.burstsPerSecond(), this::takeBurst);
    }

    private void takeBurst() {
        long rows = scheduler.variates().burst(source.meanBurstRows());
        open.enter(rows);
        if (scheduler.variates().uniform() * open.present() < rows) {
            sampledBornSeconds = scheduler.now();
        }
        if (open.present() >= source.batcher().maxRows()) {
            cut();
        } else if (open.present() == rows) {
            long block = blocks;
            scheduler.after(source.batcher().lingerSeconds(), () -> timeOut(block));
        }
    }

    private void timeOut(long block) {
        if (block == blocks) {
            overdue = true;
            if (!spool.isBusy()) {
                cut();
            }
        }
    }

    private void cut() {
        long rows = open.present();
        SimulatedBlock block = new SimulatedBlock(sampledBornSeconds);
        block.output(source.name(), rows);
        open.leave(rows);
        blocks++;
        overdue = false;
        spool.add(new SimulatedBlock.Visit(block, rows));
    }
}
