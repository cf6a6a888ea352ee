package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.records.bytes.Digest;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** Pipelines that start on a warehouse which already has rows. */
class AdoptionTest {
    private static final String STAR = """
            sources:
              customers: {key: [id], columns: {id: bigint not null, tier: varchar(10), changed_at: timestamp}}
              sales: {key: [id], columns: {id: bigint not null, customer_id: bigint, amount: "decimal(12,2)", sold_at: timestamp}}
            steps:
              history: {from: customers, dimension: {surrogate_key: customer_sk, time: changed_at, history: [tier]}}
              renamed: {from: history, rename: {id: customer_no, valid_from: since, valid_to: till}}
              member: {from: renamed, select: [customer_sk, customer_no, tier, since, till]}
              checked: {from: sales, check: {positive: amount > 0}}
              keyed: {from: checked, lookup: {in: history, match: {customer_id: id}, at: sold_at, take: [customer_sk, tier]}}
              fact: {from: keyed, select: [id, customer_sk, amount, sold_at]}
              by_tier: {from: keyed, aggregate: {by: [tier], values: {revenue: sum(amount), n: count(*), top: max(amount)}}}
            tables:
              fact_sales: {from: fact, existing: adopt}
              dim_customer: {from: member, existing: adopt, open_end: 9999-12-31}
              by_tier: {from: by_tier, group: totals}
            """;
    private static final String STAR_TABLES = """
            CREATE TABLE dim_customer (customer_sk BIGINT PRIMARY KEY, customer_no BIGINT, tier VARCHAR(10), since TIME6,
                till TIME6 NOT NULL, remark VARCHAR(9) DEFAULT 'new');
            CREATE TABLE fact_sales (id BIGINT PRIMARY KEY, customer_sk BIGINT, amount DECIMAL(12,2), sold_at TIME6,
                FOREIGN KEY (customer_sk) REFERENCES dim_customer (customer_sk));
            INSERT INTO dim_customer VALUES (-1, -1, 'unknown', NULL, '9999-12-31', 'old'),
                (40, 1, 'basic', '2025-01-01', '2025-06-01', 'old'), (7, 1, 'gold', '2025-06-01', '9999-12-31', 'old'),
                (12, 2, 'basic', '2025-01-01', '9999-12-31', 'old'), (13, 3, 'basic', '2025-01-01', '9999-12-31', 'old');
            INSERT INTO fact_sales VALUES (1, 40, 10, '2025-02-01'), (2, 7, 20, '2025-07-01'), (3, 12, 30, '2025-07-01'),
                (4, 12, -5, '2025-07-01'), (5, -1, 1, '2025-07-01');
            """;
    private static final String TOTALS = "select tier, revenue, n, top from by_tier order by 1";
    private static final String TOTALS_BY_SQL =
            "select tier, sum(amount), count(*), max(amount) from fact_sales join dim_customer using (customer_sk) group by 1 order by 1";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD_DATA", "MARIADB"})
    void aStarGoesOnFromItsKeysVersionsAndFacts(TestWarehouse warehouse) throws Exception {
        Site site = new Site(folder, warehouse).pipeline(STAR).byHand(STAR_TABLES);
        assertThat(site.run("validate", "--connect").exitedWith(0).out()).contains("table dim_customer can be adopted");
        site.run("load", site.csv("sales", "id")).exitedWith(0);
        assertThat(site.rows(TOTALS))
                .containsExactly("basic,35.00,3,30.00", "gold,20.00,1,20.00", "unknown,1.00,1,1.00");

        site.run(
                        "load",
                        site.csv(
                                "customers",
                                "_op,id,tier,changed_at",
                                "update,1,gold,2026-01-01 00:00:00",
                                "update,2,gold,2026-01-01 00:00:00",
                                "delete,3,,2026-01-01 00:00:00",
                                "insert,4,basic,2026-01-01 00:00:00"),
                        site.csv(
                                "sales",
                                "_op,id,customer_id,amount,sold_at",
                                "delete,3,,,",
                                "delete,4,,,",
                                "update,5,-1,2,2025-07-01 00:00:00",
                                "update,2,1,25,2025-07-01 00:00:00",
                                "insert,6,1,7,2025-03-01 00:00:00",
                                "insert,7,2,9,2026-02-01 00:00:00"))
                .exitedWith(0);

        assertThat(site.rows(
                        "select customer_sk, customer_no, cast(till as date), remark from dim_customer order by 1"))
                .containsExactly(
                        "-1,-1,9999-12-31,old",
                        "7,1,9999-12-31,old",
                        "12,2,2026-01-01,old",
                        "13,3,2026-01-01,old",
                        "40,1,2025-06-01,old",
                        "41,2,9999-12-31,new",
                        "42,4,9999-12-31,new");
        assertThat(site.rows("select id, customer_sk from fact_sales order by 1"))
                .containsExactly("1,40", "2,7", "5,-1", "6,40", "7,41");
        assertThat(site.rows(TOTALS)).isEqualTo(site.rows(TOTALS_BY_SQL)).contains("basic,17.00,2,10.00");
    }

    @Test
    void aStartThatEndsBetweenTwoGroupsFillsEachTableOnce() throws Exception {
        Site site = new Site(folder, TestWarehouse.MYSQL_INSERT).pipeline("""
                sources:
                  visits: {columns: {n: int}}
                steps:
                  checked: {from: visits, check: {small: n < 9}}
                tables:
                  visit: {from: visits, existing: adopt}
                  first: {from: checked, group: a}
                  second: {from: visits, group: b}
                """).byHand("""
                CREATE TABLE visit (n INT); INSERT INTO visit VALUES (1), (1), (9);
                CREATE TABLE second (n INT, CONSTRAINT never CHECK (n < 0));
                """);
        String more = site.csv("visits", "n", "2");

        assertThat(site.run("load", more).exitedWith(1).err()).contains("never");
        site.byHand("ALTER TABLE second DROP CHECK never").run("load", more).exitedWith(0);

        assertThat(site.rows("select * from first order by 1")).containsExactly("1", "1", "2");
        assertThat(site.rows("select * from second order by 1"))
                .isEqualTo(site.rows("select * from visit order by 1"))
                .containsExactly("1", "1", "2", "9");
        assertThat(site.rows("select step, status from freshet_rejects")).containsExactly("checked,open");
    }

    @Test
    void numbersTotalsAndPlaceholdersAreTakenOverFromTheirOwnTables() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline("""
                sources:
                  shops: {key: [id], columns: {id: int, city: text, at: date}}
                  sales: {columns: {shop: int, item: text, units: int, at: timestamp}}
                  clicks: {columns: {page: text, ms: int}}
                steps:
                  shop: {from: shops, dimension: {surrogate_key: sk, time: at}}
                  found: {from: sales, lookup: {in: shop, match: {shop: id}, take: [sk], missing: infer}}
                  numbered: {from: found, surrogate_key: {column: item_sk, of: [item]}}
                  daily: {from: numbered, aggregate: {values: {units: sum(units)}, window: {time: at, size: 1d}}}
                  pages: {from: clicks, aggregate: {by: [page], values: {n: count(*), ms: sum(ms), worst: max(ms)}}}
                tables:
                  shop: {from: shop, existing: adopt}
                  sale: {from: numbered, existing: adopt}
                  daily: {from: daily}
                  pages: {from: pages, existing: adopt}
                """).byHand("""
                CREATE TABLE shop (sk BIGINT, id INT, city TEXT, "at" DATE, valid_from DATE, valid_to DATE, is_current BOOLEAN);
                INSERT INTO shop VALUES (3, 1, 'Ayr', '2025-01-01', '2025-01-01', NULL, true), (8, 2, NULL, NULL, NULL, NULL, true);
                CREATE TABLE sale (shop INT, item TEXT, units INT, "at" TIMESTAMP, sk BIGINT, item_sk BIGINT);
                INSERT INTO sale VALUES (1, 'tea', 2, '2025-03-02', 3, 50), (2, 'none', 1, '2025-03-01', 8, 0);
                CREATE TABLE pages (page TEXT, n BIGINT, ms DECIMAL(38), worst INT);
                INSERT INTO pages VALUES ('home', 5000000000, 70, 9), ('idle', 1, NULL, NULL);
                """);
        site.run(
                        "load",
                        site.csv("shops", "id,city,at", "2,Bath,2026-01-01"),
                        site.csv(
                                "sales",
                                "shop,item,units,at",
                                "2,tea,1,2025-03-02 01:00:00",
                                "5,jam,1,2025-03-02 01:00:00",
                                "1,none,1,2025-03-02 01:00:00"),
                        site.csv("clicks", "page,ms", "home,3", "idle,4"))
                .exitedWith(0);

        assertThat(site.rows("select sk, id, city from shop order by 1"))
                .containsExactly("3,1,Ayr", "8,2,Bath", "9,5,");
        assertThat(site.rows("select distinct item, item_sk from sale order by 2"))
                .containsExactly("none,0", "tea,50", "jam,51");
        assertThat(site.rows("select units from daily order by window_start")).containsExactly("1", "5");
        assertThat(site.rows("select * from pages order by 1")).containsExactly("home,5000000001,73,9", "idle,2,4,4");
    }

    @Test
    void adoptingAfterTheFirstStartIsWarnedOf() throws Exception {
        String text = "sources: {sales: {columns: {id: int}}}\ntables: {sale: {from: sales, existing: %s}}";
        Site site = new Site(folder, TestWarehouse.DUCKDB)
                .pipeline(text.formatted("append"))
                .byHand("CREATE TABLE sale (id INT); INSERT INTO sale VALUES (1)");
        site.run("load", site.csv("sales", "id", "2")).exitedWith(0);
        site.pipeline(text.formatted("adopt"));

        assertThat(site.run("apply", "--dry-run").exitedWith(0).out()).contains("table sale is not adopted");
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        Logger logger = (Logger) LoggerFactory.getLogger(PlanRecord.class);
        logger.addAppender(log);
        log.start();
        site.run("load", site.csv("sales", "id", "3")).exitedWith(0);
        logger.detachAppender(log);

        assertThat(log.list).singleElement().asString().contains("WARN", "table sale is not adopted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            , open_end: 9999-12-31  |                          | SELECT 1 | `open_end: 9999-12-31
            member, existing: adopt | member, existing: append | SELECT 1 | would hand out its customer_sk again from 1
            by: [tier]              | by: [_source_time]       | SELECT 1 | needs _source_time of its rows
            group: totals           | group: totals            | UPDATE dim_customer SET till = '9999-12-31' | versions 40 and 7 of one member are valid at the same time
            group: totals           | existing: adopt          | CREATE TABLE by_tier AS SELECT 'gold' AS tier, 21.00 AS revenue, 1 AS n, 20.00 AS top | would have 20.00 in revenue
            """)
    void whatCannotBeSeededSoundlyIsRefusedBeforeARowIsWritten(String was, @Nullable String is, String sql, String why)
            throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB)
                .pipeline(STAR.replace(was, is == null ? "" : is))
                .byHand(STAR_TABLES + sql);

        assertThat(site.run("validate", "--connect").failedWith(2)).contains(why);
        assertThat(site.run("load", site.csv("sales", "_op,id", "delete,1")).failedWith(2))
                .contains(why);
        assertThat(site.rows("select count(*) from fact_sales")).containsExactly("5");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_INSERT", "MARIADB"})
    void childrenGoBeforeTheirParentsAreDeleted(TestWarehouse warehouse) throws Exception {
        Site site = new Site(folder, warehouse).pipeline("""
                sources:
                  orders: {key: [id], columns: {id: int not null, units: int}}
                steps:
                  heads: {from: orders, select: [id]}
                tables:
                  line: {from: orders, existing: adopt}
                  head: {from: heads, existing: adopt}
                """).byHand("""
                CREATE TABLE head (id INT PRIMARY KEY); INSERT INTO head VALUES (1), (2);
                CREATE TABLE line (id INT PRIMARY KEY, units INT, FOREIGN KEY (id) REFERENCES head (id));
                INSERT INTO line VALUES (1, 5), (2, 6);
                """);
        site.run("load", site.csv("orders", "_op,id,units", "delete,1,", "insert,3,7", "update,2,8"))
                .exitedWith(0);

        assertThat(site.rows("select * from head left join line using (id) order by 1"))
                .containsExactly("2,8", "3,7");
    }

    @ParameterizedTest
    @EnumSource
    void validateListsEveryMismatchAtOnce(Flavor flavor) throws Exception {
        TestDatabase database = DatabaseServer.shared(flavor).newDatabase();
        String user = "u" + Digest.hex(database.name()).substring(0, 12);
        database.execute(
                "CREATE TABLE item (code VARCHAR(9) PRIMARY KEY, shop INT, price FLOAT, owner INT NOT NULL)",
                "CREATE TABLE visit (n INT)",
                "INSERT INTO visit VALUES (1)",
                "CREATE USER " + user + " IDENTIFIED BY 'pw'",
                "GRANT SELECT, INSERT, UPDATE ON " + database.name() + ".* TO " + user);
        Site site = new Site(
                        folder,
                        database.url()
                                .replaceFirst(
                                        "user=[^&]*", "user=" + user + "&password=pw&allowPublicKeyRetrieval=true"))
                .pipeline("""
                sources:
                  items: {key: [code, shop], columns: {code: varchar(9), shop: int, price: "decimal(5,2)", name: text}}
                  visits: {columns: {n: int}}
                tables:
                  item: {from: items, existing: adopt}
                  visit: {from: visits}
                  fresh: {from: visits}
                """);

        assertThat(site.run("validate", "--connect").exitedWith(1).out())
                .contains(
                        "lacks DELETE on table \"item\"",
                        "key column \"code\"",
                        "is unique by [code]",
                        "\"price\" is float",
                        "no column \"name\"",
                        "\"owner\" needs a value",
                        "lacks CREATE on table \"fresh\"",
                        "\"visit\" holds rows");
    }
}
