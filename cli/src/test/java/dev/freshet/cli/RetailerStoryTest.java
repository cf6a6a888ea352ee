package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Years of a retailer's warehouse in one run: on MySQL, under a load that never stops, with the service killed on the way. */
class RetailerStoryTest {
    private static final String FIRST = """
            name: retail
            sources:
              customers: {key: [id], columns: {id: bigint, tier: varchar(10), changed_at: timestamp}}
              sales: {columns: {id: bigint, customer_id: bigint, amount: int, sold_at: timestamp}}
            steps:
              history: {from: customers, dimension: {surrogate_key: customer_sk, time: changed_at, history: [tier]}}
              checked: {from: sales, check: {plausible: amount < 100000}}
              keyed: {from: checked, lookup: {in: history, match: {customer_id: id}, at: sold_at, take: [customer_sk, tier]}}
              by_tier: {from: keyed, aggregate: {by: [tier], values: {revenue: sum(amount), sales: count(*)}}}
            tables:
              dim_customer: {from: history, existing: adopt}
              fact_sales: {from: keyed, existing: adopt}
              revenue_by_tier: {from: by_tier}
            log: {checkpoint_every: 500ms}
            """;

    private static final String GROWN =
            FIRST.replace("amount: int,", "amount: int, till: varchar(8),").replace("tables:\n", """
              by_customer: {from: keyed, aggregate: {by: [customer_id], values: {largest: max(amount), sales: count(*)}}}
            tables:
              sales_by_customer: {from: by_customer}
            """);

    /** Each sale, with the tier that its customer had then. */
    private static final String SOLD = """
            (select s.*, (select tier from shop_tiers t where t.id = s.customer_id and t.changed_at <= s.sold_at
                          order by t.changed_at desc limit 1) as tier from shop_sales s) sold""";

    @TempDir
    Path folder;

    private List<String> retail = List.of();
    private String address = "";
    private FreshetProcess service;

    @AfterEach
    void kill() {
        if (service != null) {
            service.close();
        }
    }

    @Test
    void afterEachStageTheTablesEqualBatchSqlOverTheSource() throws Exception {
        retail = Invocation.words(edit(FIRST), TestWarehouse.MYSQL_LOAD_DATA.options());
        address = FreshetProcess.freeAddress();
        openForBusiness();
        start();
        try (Retailer shop = new Retailer(retail.get(2), address, folder.resolve("spool"))) {
            adopt(shop);
            growWithAKill(shop);
            rejectByAWrongCheck(shop);
            edit(GROWN);
            run("apply").exitedWith(0);
            killDuring("replay", () -> shop.finds("select 1 from sales_by_customer where largest >= 500"));
            // Nothing more is killed, so the service needs no process of its own.
            try (Serving unused = new Serving("run", retail, "--listen", address)) {
                finishReplay(shop);
                damageAndRepair(shop);
                rebuildTotals(shop);
                shop.closeDoors();
            }
            loseTheDataFolder(shop);
        }
    }

    private void adopt(Retailer shop) throws Exception {
        shop.pauseFor(this::compareWithSource);
        assertThat(rows("select customer_sk from dim_customer order by 1 limit 4"))
                .containsExactly("70", "71", "90", "91");
    }

    private void growWithAKill(Retailer shop) throws Exception {
        edit(GROWN);
        killDuring("apply", () -> Files.exists(folder.resolve(".freshet/retail/next/state")));
        run("apply").exitedWith(0);
        start();
        sellAtTill("send", 50, shop);
        shop.pauseFor(this::compareGrownWithSource);
    }

    private void rejectByAWrongCheck(Retailer shop) throws Exception {
        edit(GROWN.replace("< 100000", "< 500"));
        run("apply").exitedWith(0);
        shop.sell(10_000, 500);
        shop.pauseFor(() ->
                assertThat(run("rejects", "--summary", "--format", "csv").out()).contains("checked,open,10000,"));
    }

    private void finishReplay(Retailer shop) throws Exception {
        run("replay").exitedWith(0);
        shop.pauseFor(this::compareGrownWithSource);
        assertThat(rows("select status, count(*) from freshet_rejects group by 1"))
                .containsExactly("replayed,10000");
    }

    /** The load never writes these two rows, so only the repair can mend them. */
    private void damageAndRepair(Retailer shop) throws Exception {
        shop.execute("UPDATE dim_customer SET tier = 'tin' WHERE customer_sk = 70");
        shop.execute("INSERT INTO revenue_by_tier (tier, revenue, sales) VALUES ('tin', 1, 1)");
        assertThat(run("reconcile", "--format", "csv")
                        .exitedWith(1)
                        .out()
                        .lines()
                        .skip(1))
                .satisfiesExactlyInAnyOrder(
                        line -> assertThat(line)
                                .startsWith("dim_customer,changed,")
                                .contains("70", "bronze", "tin"),
                        line -> assertThat(line).startsWith("revenue_by_tier,extra,"));
        run("reconcile", "--repair", "--except", "fact_sales").exitedWith(0);
        shop.pauseFor(this::compareGrownWithSource);
    }

    private void rebuildTotals(Retailer shop) throws Exception {
        shop.execute("UPDATE revenue_by_tier SET revenue = 0");
        assertThat(run("rebuild", "revenue_by_tier", "--dry-run").err()).contains("loading would go on");
        run("rebuild", "revenue_by_tier").exitedWith(0);
        shop.pauseFor(this::compareGrownWithSource);
    }

    private void loseTheDataFolder(Retailer shop) throws Exception {
        DurableFiles.deleteTree(folder.resolve(".freshet"));
        run("rebuild", "--lost-data-folder").exitedWith(0);
        sellAtTill("load", 51, shop);
        compareGrownWithSource();
    }

    private void sellAtTill(String command, int id, Retailer shop) throws Exception {
        shop.execute("INSERT INTO shop_sales VALUES (" + id + ", 1, 7, '2026-01-20', 'east')");
        Path file = Files.writeString(
                folder.resolve(id + ".csv"),
                "id,customer_id,amount,sold_at,till\n" + id + ",1,7,2026-01-20 00:00:00,east\n");
        run(command, "sales=" + file).exitedWith(0);
    }

    private void openForBusiness() throws Exception {
        try (Connection database = DriverManager.getConnection(retail.get(2));
                Statement sql = database.createStatement()) {
            sql.execute(
                    "CREATE TABLE shop_tiers (id BIGINT, tier VARCHAR(10), changed_at DATETIME, PRIMARY KEY (id, changed_at))");
            sql.execute(
                    "CREATE TABLE shop_sales (id BIGINT PRIMARY KEY, customer_id BIGINT, amount INT, sold_at DATETIME, till TEXT)");
            sql.execute(
                    "INSERT INTO shop_tiers VALUES (1, 'bronze', '2026-01-01'), (1, 'gold', '2026-01-10'), (2, 'bronze', '2026-01-01')");
            sql.execute(
                    "INSERT INTO shop_sales VALUES (1, 1, 10, '2026-01-05', NULL), (2, 1, 20, '2026-01-15', NULL), (3, 2, 30, '2026-01-15', NULL)");
            sql.execute("""
                    CREATE TABLE dim_customer (customer_sk BIGINT PRIMARY KEY, id BIGINT NOT NULL, tier VARCHAR(10),
                        changed_at DATETIME(6), valid_from DATETIME(6), valid_to DATETIME(6), is_current BOOLEAN NOT NULL)""");
            sql.execute("""
                    INSERT INTO dim_customer VALUES (70, 1, 'bronze', '2026-01-01', '2026-01-01', '2026-01-10', FALSE),
                        (71, 2, 'bronze', '2026-01-01', '2026-01-01', NULL, TRUE),
                        (90, 1, 'gold', '2026-01-10', '2026-01-10', NULL, TRUE)""");
            sql.execute("""
                    CREATE TABLE fact_sales (id BIGINT, customer_id BIGINT, amount INT, sold_at DATETIME(6),
                        customer_sk BIGINT, tier VARCHAR(10))""");
            sql.execute("""
                    INSERT INTO fact_sales VALUES (1, 1, 10, '2026-01-05', 70, 'bronze'),
                        (2, 1, 20, '2026-01-15', 90, 'gold'), (3, 2, 30, '2026-01-15', 71, 'bronze')""");
        }
    }

    private void compareWithSource() {
        assertSame(
                "select id, tier from dim_customer where is_current",
                "select id, tier from shop_tiers t where changed_at = (select max(changed_at) from shop_tiers where id = t.id)");
        assertSame(
                "select f.id, d.id as customer, amount, f.tier, d.tier as again from fact_sales f join dim_customer d using (customer_sk)",
                "select id, customer_id, amount, tier, tier as again from " + SOLD);
        assertSame(
                "select tier, revenue, sales from revenue_by_tier",
                "select tier, sum(amount), count(*) from " + SOLD + " group by tier");
    }

    private void compareGrownWithSource() {
        compareWithSource();
        assertSame(
                "select id, till from fact_sales where till is not null",
                "select id, till from shop_sales where till is not null");
        assertSame(
                "select customer_id, largest, sales from sales_by_customer",
                "select customer_id, max(amount), count(*) from shop_sales group by 1");
    }

    private void assertSame(String warehouse, String source) {
        assertThat(rows(warehouse + " order by 1")).as(warehouse).isNotEmpty().isEqualTo(rows(source + " order by 1"));
    }

    /** The command is left to itself: it may or may not have ended by then. */
    private void killDuring(String command, Callable<Boolean> underWay) throws Exception {
        Thread operator = new Thread(() -> run(command));
        operator.start();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> !operator.isAlive() || underWay.call());
        kill();
        operator.interrupt();
        operator.join();
    }

    private void start() throws IOException {
        service = FreshetProcess.serving(folder, "run", retail, "--listen", address);
    }

    private Path edit(String yaml) throws IOException {
        return Files.writeString(folder.resolve("retail.yaml"), yaml);
    }

    private Invocation run(String command, Object... arguments) {
        return Invocation.of(command, retail, List.of(arguments));
    }

    private List<String> rows(String query) {
        return Invocation.rows(retail, query);
    }
}
