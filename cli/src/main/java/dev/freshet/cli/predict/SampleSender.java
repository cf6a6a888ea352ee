package dev.freshet.cli.predict;

import dev.freshet.adsa.forecast.Prediction.Warning;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.formats.ChangeReader;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Sends the rows of sample files as a live source would: one by one, at random moments, again when they run out. */
public final class SampleSender {
    private static final long MOST_BYTES = 32 << 20;

    private final String sourceName;
    private final List<Changes> chunks = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private int chunk;
    private int row;
    private boolean repeated;
    private long unreadableRows;

    /** Reads the start of the files, which are all of one source. */
    public SampleSender(List<SourceFile> files) {
        sourceName = files.get(0).sourceName();
        long bytes = 0;
        for (SourceFile file : files) {
            try (ChangeReader reader = ChangeReader.open(file.path(), file.settings())) {
                for (Changes next = reader.next(); next != null && bytes < MOST_BYTES; next = reader.next()) {
                    unreadableRows += next.unreadable().size();
                    if (!next.rows().isEmpty()) {
                        chunks.add(next);
                        bytes += next.rows().retainedBytes();
                    }
                }
            }
        }
        if (chunks.isEmpty()) {
            throw new FreshetException(
                    Fault.INPUT,
                    "too little data: " + files.get(0).path() + " has no readable row; give a larger sample");
        }
    }

    /** How what was sent so far falls short of a live source. */
    public List<Warning> doubts() {
        List<Warning> doubts = new ArrayList<>();
        if (repeated) {
            doubts.add(new Warning(
                    "too_little_data",
                    "too little data: the sample's rows were sent more than once, and a repeated key may cost less"
                            + " than a new one; give a larger sample"));
        }
        if (unreadableRows > 0) {
            doubts.add(new Warning(
                    "unreadable_rows",
                    "rows of the sample that cannot be read were left out: " + unreadableRows
                            + "; freshet batch names them"));
        }
        return doubts;
    }

    public void send(FlowRegulator regulator, double rowsPerSecond, Duration length) throws InterruptedException {
        long endNanos = System.nanoTime() + length.toNanos();
        try (Transaction transaction = regulator.begin()) {
            for (long dueNanos = System.nanoTime(); Math.max(dueNanos, System.nanoTime()) < endNanos; ) {
                LockSupport.parkNanos(dueNanos - System.nanoTime());
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                sendRow(regulator, transaction.sourceTime(Instant.now()));
                dueNanos += Math.round(1e9 * random.nextExponential() / rowsPerSecond);
            }
        }
    }

    private void sendRow(FlowRegulator regulator, Transaction transaction) {
        if (row == chunks.get(chunk).rows().size()) {
            row = 0;
            chunk = (chunk + 1) % chunks.size();
            repeated |= chunk == 0;
        }
        Changes changes = chunks.get(chunk);
        Source source = regulator.source(sourceName, changes.rows().schema());
        Object[] values = changes.rows().values(row).toArray();
        Op op = changes.op(row++);
        (op == Op.DELETE ? transaction.delete(source, values) : transaction.insert(source, values)).commit();
    }
}
