package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Servers whose global settings are not the stock ones. */
class ManagedServerTest {
    private static final String PIPELINE = """
            sources: {sales: {columns: {day: date, amount: int}}}
            steps: {total: {from: sales, aggregate: {values: {amount: sum(amount)}}}}
            tables: {sales: {from: sales}, total: {from: total}}
            views:
              daily: {sql: "select day, sum(amount) as amount from sales group by day", partition: day}
              everything: {sql: select * from daily}
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "MYSQL, sql_require_primary_key, true",
        "MYSQL, sql_generate_invisible_primary_key, false",
        "MARIADB, innodb_force_primary_key, true"
    })
    void tablesAndViewsWorkWhereEveryTableNeedsAPrimaryKey(Flavor flavor, String setting, boolean loadData)
            throws Exception {
        DatabaseServer server = DatabaseServer.shared(flavor);
        try (TestDatabase database = server.newDatabase()) {
            Site site = new Site(folder, database.url() + "&allowLoadLocalInfile=" + loadData).pipeline(PIPELINE);
            String first = site.csv(
                    "sales",
                    ("day,amount" + "\n2026-02-03,1".repeat(40)).lines().toArray(String[]::new));
            server.execute("SET GLOBAL " + setting + " = ON");

            site.run("load", first).exitedWith(0);
            site.run("rebuild", "sales", first).exitedWith(0);
            site.run("load", site.csv("sales", "day,amount", "2026-02-03,2", "2026-02-04,5"))
                    .exitedWith(0);

            assertThat(site.rows("select * from sales where amount > 1 order by day"))
                    .containsExactly("2026-02-03,2", "2026-02-04,5");
            assertThat(site.rows("select * from everything order by day"))
                    .containsExactly("2026-02-03,42", "2026-02-04,5");
            assertThat(site.rows("select * from total")).containsExactly("47");
        } finally {
            server.execute("SET GLOBAL " + setting + " = OFF");
        }
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, sql_require_primary_key", "MARIADB, innodb_force_primary_key"})
    void aKeylessTableThatIsOlderThanThatRuleCanStillChange(Flavor flavor, String setting) throws Exception {
        DatabaseServer server = DatabaseServer.shared(flavor);
        try (TestDatabase database = server.newDatabase()) {
            String pipeline = "sources: {s: {columns: {n: int}}}\ntables: {altered: {from: s}, rebuilt: {from: s}}";
            Site site = new Site(folder, database.url()).pipeline(pipeline);
            String rows = site.csv("s", "n", "1", "1");
            site.run("load", rows).exitedWith(0);
            server.execute("SET GLOBAL " + setting + " = ON");

            site.run("rebuild", "rebuilt", rows).exitedWith(0);
            site.pipeline(pipeline.replace("n: int", "n: int, note: text"))
                    .run("apply")
                    .exitedWith(0);

            assertThat(site.rows("select * from altered union all select * from rebuilt"))
                    .containsExactly("1,", "1,", "1,", "1,");
        } finally {
            server.execute("SET GLOBAL " + setting + " = OFF");
        }
    }

    @ParameterizedTest
    @EnumSource(Flavor.class)
    void aGlobalLimitOnResultsCutsNoAdoptionOrQueryShort(Flavor flavor) throws Exception {
        DatabaseServer server = DatabaseServer.shared(flavor);
        try (TestDatabase database = server.newDatabase()) {
            Site site = new Site(folder, database.url())
                    .byHand("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 1), (2, 1), (3, 1)")
                    .pipeline("""
                            sources: {s: {key: [id], columns: {id: int, n: int}}}
                            steps: {total: {from: s, aggregate: {values: {n: sum(n)}}}}
                            tables: {t: {from: s, existing: adopt}, total: {from: total}}
                            """);
            server.execute("SET GLOBAL sql_select_limit = 2");

            site.run("load", site.csv("s", "id,n", "4,1")).exitedWith(0);

            assertThat(site.rows("select id from t union all select n from total order by 1"))
                    .containsExactly("1", "2", "3", "4", "4");
        } finally {
            server.execute("SET GLOBAL sql_select_limit = DEFAULT");
        }
    }
}
