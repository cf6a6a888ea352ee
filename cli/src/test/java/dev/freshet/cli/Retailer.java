package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** A shop that never stops selling. It writes each change to tables of its own, and sends it on. */
final class Retailer implements AutoCloseable {
    /** Something that needs the shop to stand still. */
    interface Stocktaking {
        void run() throws Exception;
    }

    private static final LocalDateTime OPENING = LocalDateTime.of(2026, 2, 1, 0, 0);
    private static final int CUSTOMERS = 20;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final Connection database;
    private final FlowRegulator regulator;
    private final Source customers;
    private final Source sales;
    private final Random random = new Random(11);
    private final Semaphore floor = new Semaphore(1, true);
    private final CompletableFuture<Void> trading;
    private volatile boolean closed;
    private long clock = 100;

    /** Customers 1 and 2 are known already. It keeps to its first columns, whatever the pipeline gains. */
    Retailer(String url, String service, Path spool) throws SQLException {
        database = DriverManager.getConnection(url);
        regulator = FlowRegulator.builder("shop", spool).to(service).open();
        customers =
                regulator.source("customers", Schema.parse("id: bigint", "tier: varchar(10)", "changed_at: timestamp"));
        sales = regulator.source(
                "sales", Schema.parse("id: bigint", "customer_id: bigint", "amount: int", "sold_at: timestamp"));
        for (int id = 3; id <= CUSTOMERS; id++) {
            changeTier(id);
        }
        trading = CompletableFuture.runAsync(this::trade, work -> new Thread(work).start());
    }

    /** Sells once more, and runs the work when all that was sold is loaded. */
    void pauseFor(Stocktaking work) throws Exception {
        floor.acquire();
        try {
            sell(1, 1);
            assertThat(regulator.awaitLoaded(PATIENCE))
                    .as("all that was sold is loaded")
                    .isTrue();
            work.run();
        } finally {
            floor.release();
        }
    }

    synchronized void sell(int times, int leastAmount) throws SQLException {
        StringJoiner rows = new StringJoiner(", ", "INSERT INTO shop_sales VALUES ", "");
        try (Transaction transaction = regulator.begin()) {
            for (int i = 0; i < times; i++) {
                long customer = 1L + random.nextInt(CUSTOMERS);
                int amount = leastAmount + random.nextInt(100);
                LocalDateTime now = OPENING.plusSeconds(++clock);
                transaction.insert(sales, clock, customer, amount, now);
                rows.add("(" + clock + ", " + customer + ", " + amount + ", '" + now + "', NULL)");
            }
            transaction.commit();
        }
        execute(rows.toString());
    }

    /** Sells no more, and returns when all is loaded. */
    void closeDoors() throws Exception {
        pauseFor(() -> closed = true);
    }

    synchronized void execute(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }

    synchronized boolean finds(String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            return rows.next();
        }
    }

    @Override
    public void close() throws SQLException {
        closed = true;
        try (database;
                regulator) {
            trading.join();
        }
    }

    private synchronized void changeTier(long customer) throws SQLException {
        String tier = "tier " + (++clock % 7);
        LocalDateTime now = OPENING.plusSeconds(clock);
        try (Transaction transaction = regulator.begin()) {
            transaction.update(customers, customer, tier, now).commit();
        }
        execute("INSERT INTO shop_tiers VALUES (" + customer + ", '" + tier + "', '" + now + "')");
    }

    private void trade() {
        try {
            while (!closed) {
                floor.acquire();
                try {
                    if (closed) {
                        return;
                    }
                    sell(2, 1);
                    if (random.nextInt(10) == 0) {
                        changeTier(1L + random.nextInt(CUSTOMERS));
                    }
                } finally {
                    floor.release();
                }
                // Sets the rate of sales; nothing waits on it.
                LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            }
        } catch (SQLException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
