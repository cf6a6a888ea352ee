package dev.freshet.queueing.simulation;

import dev.freshet.queueing.flow.Source;
import java.util.function.Consumer;

/** A source, its batcher and its spool. One thread writes and watches the clock, so time cuts no block during a write. */
final class SimulatedRegulator {
    private final EventScheduler world;
    private final Source source;
    private final QueueLength open;
    private final SimulatedBatchServer spool;
    private long blocks;
    private boolean overdue;
    private double sampledBornSeconds;

    SimulatedRegulator(
            EventScheduler world,
            Source source,
            QueueLength open,
            QueueLength spooling,
            Consumer<SimulatedBlock.Visit> ship) {
        this.world = world;
        this.source = source;
        this.open = open;
        this.spool = new SimulatedBatchServer(world, spooling, source.spool(), batch -> {
            batch.forEach(ship);
            if (overdue) {
                cut();
            }
        });
    }

    void start() {
        world.repeat(source.burstsPerSecond(), this::takeBurst);
    }

    private void takeBurst() {
        long rows = world.chance().burst(source.meanBurstRows());
        open.enter(rows);
        if (world.chance().uniform() * open.present() < rows) {
            sampledBornSeconds = world.now();
        }
        if (open.present() >= source.batcher().maxRows()) {
            cut();
        } else if (open.present() == rows) {
            long block = blocks;
            world.after(source.batcher().lingerSeconds(), () -> timeOut(block));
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
