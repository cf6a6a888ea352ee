package dev.freshet.experiments.rig;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/**
 * Sends numbered rows at an even rate, while another connection watches for them. A row's age counts from when it was
 * due, so that a stalled sender cannot hide delay.
 */
public final class RowAgeProbe {
    /** Where rows go. */
    public interface Outlet {
        /** Sends the rows with ids from {@code first} up to {@code end}, which have just come due. */
        void send(long first, long end) throws IOException;
    }

    /** How old rows were when they could first be read. */
    public record Ages(Histogram micros) {
        public double millis(double percentile) {
            return micros.getValueAtPercentile(percentile) / 1e3;
        }
    }

    public static final Schema TICKS =
            Schema.parse("id: bigint not null", "account: int not null", "amount: decimal(12,2) not null");

    private static final long SEND_PAUSE_NANOS = 200_000;
    private static final long LOOK_PAUSE_NANOS = 500_000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final TestDatabase database;
    private final String table;
    private final Outlet outlet;
    private long sent;

    /** The table's key must be {@code id}, and every row that is sent must reach it. */
    public RowAgeProbe(TestDatabase database, String table, Outlet outlet) {
        this.database = database;
        this.table = table;
        this.outlet = outlet;
    }

    /** Sends each row as a transaction of its own to the source {@code ticks}, through the regulators in turn. */
    public static Outlet through(List<FlowRegulator> regulators) {
        List<Source> sources = regulators.stream()
                .map(regulator -> regulator.source("ticks", TICKS))
                .toList();
        List<Transaction> transactions =
                regulators.stream().map(FlowRegulator::begin).toList();
        return (first, end) -> {
            for (long id = first; id < end; id++) {
                int sender = (int) (id % sources.size());
                Transaction transaction = transactions.get(sender);
                transaction
                        .row(sources.get(sender))
                        .putLong(id)
                        .putLong(account(id))
                        .putDecimal(cents(id), 2)
                        .insert();
                transaction.commit();
            }
        };
    }

    /** A row as a line of CSV. */
    public static String line(long id) {
        return id + "," + account(id) + "," + BigDecimal.valueOf(cents(id), 2);
    }

    /** A pulse that numbers on from this one. */
    public RowAgeProbe goingOnThrough(Outlet other) {
        RowAgeProbe next = new RowAgeProbe(database, table, other);
        next.sent = sent;
        return next;
    }

    /** Sends for this long, and returns once every row has been seen. A later call numbers on. */
    public Ages measure(int rowsPerSecond, Duration length) throws Exception {
        long first = sent;
        sent += rowsPerSecond * length.toMillis() / 1_000;
        try (Connection watcher = database.connect()) {
            Schedule schedule = new Schedule(first, sent, System.nanoTime(), 1e9 / rowsPerSecond);
            FutureTask<Void> sending = new FutureTask<>(() -> send(schedule));
            new Thread(sending, "pulse").start();
            Ages ages = watch(watcher, schedule, sending);
            sending.get();
            return ages;
        }
    }

    /** Throws unless the table holds just the rows that were sent. */
    public void requireAllRows() {
        long cents = LongStream.range(0, sent).map(RowAgeProbe::cents).sum();
        List<String> found = database.rows("select count(*), sum(amount) from " + table);
        if (!found.equals(List.of(sent + "|" + BigDecimal.valueOf(cents, 2)))) {
            throw new IllegalStateException(table + " holds " + found + " after " + sent + " rows were sent");
        }
    }

    private @Nullable Void send(Schedule schedule) throws IOException {
        for (long next = schedule.first(); next < schedule.end(); LockSupport.parkNanos(SEND_PAUSE_NANOS)) {
            long due = schedule.dueBy(System.nanoTime());
            if (due > next) {
                outlet.send(next, due);
                next = due;
            }
        }
        return null;
    }

    private Ages watch(Connection watcher, Schedule schedule, Future<Void> sending) throws Exception {
        Histogram micros = new Histogram(3);
        BitSet seen = new BitSet();
        try (Statement statement = watcher.createStatement()) {
            for (long missing = schedule.first();
                    missing < schedule.end();
                    missing = schedule.first() + seen.nextClearBit(0)) {
                LockSupport.parkNanos(LOOK_PAUSE_NANOS);
                try (ResultSet ids = statement.executeQuery("select id from " + table + " where id >= " + missing)) {
                    long nowNanos = System.nanoTime();
                    while (ids.next()) {
                        int row = Math.toIntExact(ids.getLong(1) - schedule.first());
                        if (!seen.get(row)) {
                            seen.set(row);
                            micros.recordValue((nowNanos - schedule.dueNanos(ids.getLong(1))) / 1_000);
                        }
                    }
                }
                if (sending.isDone()) {
                    sending.get();
                }
                if (System.nanoTime() - schedule.dueNanos(missing) > PATIENCE.toNanos()) {
                    throw new TimeoutException("row " + missing + " has not reached " + table);
                }
            }
        }
        return new Ages(micros);
    }

    private static long account(long id) {
        return id * 7_919 % 100;
    }

    private static long cents(long id) {
        return 100 + id * 31 % 9_900;
    }

    private record Schedule(long first, long end, long startNanos, double nanosPerRow) {
        long dueNanos(long id) {
            return startNanos + (long) ((id - first) * nanosPerRow);
        }

        long dueBy(long nanos) {
            return Math.min(end, first + 1 + (long) ((nanos - startNanos) / nanosPerRow));
        }
    }
}
