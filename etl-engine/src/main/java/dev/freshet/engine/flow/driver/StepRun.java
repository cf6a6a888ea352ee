package dev.freshet.engine.flow.driver;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.RowPack;
import java.util.function.Consumer;

/**
 * Drives an operator on the caller's thread, with no queues: each call returns once all its results have been handed on.
 * A change of plan and the Flink runner move their rows this way.
 */
public final class StepRun {
    private final OperatorDriver driver;
    private final Consumer<RowPack> results;
    private final Consumer<Reject> rejects;

    StepRun(OperatorDriver driver, Consumer<RowPack> results, Consumer<Reject> rejects) {
        this.driver = driver;
        this.results = results;
        this.rejects = rejects;
    }

    /** Turns to a position. Runs that share a step and a position must number their rejects apart. */
    public StepRun begin(Moment moment, int firstRejectNumber) {
        driver.collector().workOn(moment);
        driver.collector().numberRejectsFrom(firstRejectNumber);
        return this;
    }

    public void feed(int port, RowPack rows) {
        if (!rows.isEmpty()) {
            run(port, new QueueElement.Rows(driver.collector().moment(), rows));
        }
    }

    /** Lets the operator put out and store what it has gathered. More rows may follow. */
    public void endPosition(Moment moment) {
        run(0, new QueueElement.End(moment));
    }

    private void run(int port, QueueElement delivery) {
        do {
            driver.advance(port, delivery);
            driver.collector().drainTo(results, rejects);
        } while (driver.hasMore());
    }
}
