package dev.freshet.experiments.chaos;

import dev.freshet.testing.TestDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Keeps checking, each time in one snapshot, that totals equal facts and that no transaction shows in part. */
final class ConsistencyReader implements AutoCloseable {
    private static final int PAUSE_MILLIS = 250;

    /** Each fact counts for its till, and each claim about the facts counts against it. Nothing may be left over. */
    private static final String DISAGREEMENTS = """
            select till, sum(by_total), sum(by_till), sum(amount), sum(accounts), sum(balance) from (
              select till, count(*) by_total, count(*) by_till, sum(amount) amount, 0 accounts, 0 balance
                from sale group by till
              union all select till, -sales, 0, -amount, 0, 0 from sale_total
              union all select till, 0, -sales, 0, 0, 0 from till
              union all select till, 0, 0, 0, 1, balance from account
              union all select till, 0, 0, 0, -accounts, -balance from account_total
            ) entries group by till
            having sum(by_total) or sum(by_till) or sum(amount) or sum(accounts) or sum(balance)
            """;

    private final TestDatabase database;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final AtomicLong checks = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();

    ConsistencyReader(TestDatabase database) {
        this.database = database;
        var unused = thread.scheduleWithFixedDelay(this::checkUnlessDown, 0, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Whether a query failed because the server is down or starting, and not for a mistake in it. */
    static boolean isOutage(IllegalStateException failure) {
        return failure.getCause() instanceof SQLException cause
                && String.valueOf(cause.getSQLState()).startsWith("08");
    }

    void check() {
        List<String> disagreements = database.rows(DISAGREEMENTS);
        checks.incrementAndGet();
        if (!disagreements.isEmpty()) {
            fail("facts less what is said of them, by till: " + disagreements);
        }
    }

    long checks() {
        return checks.get();
    }

    long failures() {
        return failures.get();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }

    private void checkUnlessDown() {
        try {
            check();
        } catch (IllegalStateException e) {
            if (!isOutage(e)) {
                fail(String.valueOf(e.getCause()));
            }
        }
    }

    private void fail(String finding) {
        if (failures.getAndIncrement() == 0) {
            System.err.println("the reader's first failure: " + finding);
        }
    }
}
