package dev.freshet.engine.views;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.PipelineException;
import dev.freshet.pipeline.sections.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ViewPlannerTest {
    private static final String TABLES = """
            name: shop
            sources:
              sales: {key: [id], columns: {id: int not null, shop: varchar(4), amount: int, at: timestamp, w: double}}
              shops: {key: [name], columns: {name: varchar(4) not null, town: text}}
            tables:
              sale: {from: sales}
              store: {from: shops}
            views:
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select 1                                                                 |
            select 1 from dual;                                                      |
            select amount as store from SALE -- from store                           | sale
            select 'from store', extract(year from at) from "sale" /* , store */     | sale
            select * from sale s, `store` order by 1, 2                              | sale store
            select * from sale left join store on shop = name, range(3)              | sale store
            select * from (sale join (select 1, 2 from store) t on true)             | sale store
            select (select max(town) from main.store) from sale                      | sale store
            select * from sale where shop is distinct from amount                    | sale
            select 1 from sale order by coalesce((select 1 from store), 2)           | sale store
            select 1 from sale union all select 2 from store                         | sale store
            from sale select shop, amount                                            | sale
            with store as (select * from sale), b(x) as (from store) table b         | sale
            with store as (select * from store) select * from store                  | store
            with recursive v as (select 1 union select 2 from v) select * from v     |
            select * from sale, lateral (select 1 from store) t                      | sale store
            select * from (with store as (select 1) select * from store) a, store    | store
            with u as (unpivot sale on id, amount) select * from u, store            | sale store
            select * from (pivot sale on shop in ('a', 'b') using sum(amount))       | sale
            with s as (from sale) unpivot store on name, town                        | sale store
            select * from (summarize select * from sale)                             | sale
            select * from sale pivot (sum(amount) for shop in ('a')), store          | sale store
            select 1 from sale join range(3) on qualify = 1 join store on true       | sale store
            select amount - -1 from sale --store                                     | sale
            """)
    void findsWhatAQueryReads(String sql, String inputs) {
        assertThat(String.join(" ", view(sql, "").spec().inputs())).isEqualTo(inputs == null ? "" : inputs);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select * from sales                  | 9:27: no table or view "sales"; did you mean "sale"?
            select * from v                      | these views form a cycle: v reads v
            delete from sale                     | a view is one query
            select 1; drop table sale            | take out the semicolon
            select 1) as a, (select 2            | never opened
            select (1                            | never closed
            select 'a                            | never closed
            select 1 /*! from sale */            | holds code
            select 'a\\' from sale, 'b           | backslash before a quote
            select amount--id as a from sale     | whether this is a comment
            select #1 from sale                  | whether this is a comment
            """)
    void refusesWhatIsNotOneQueryOverKnownTables(String sql, String words) {
        assertThatThrownBy(() -> view(sql, ""))
                .isInstanceOf(PipelineException.class)
                .hasMessageContaining(words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            select shop as p, sum(amount) from sale group by shop                                | shop
            select s.shop p, count(*) from sale as s join store on shop = name group by 1        | shop
            select distinct sale.shop as p from sale left join store on true where amount > 1    | shop
            select cast(at as date) as p, shop, max(amount) from sale group by shop, p           | day of at
            select date(at) as p, now() as computed_at from sale group by date(at) having 1 = 1  | day of at
            select at::date as p, right(shop, 1) from sale group by all                          | day of at
            select shop as p, amount - (select avg(amount) from sale) from sale                  | more than once
            select shop as p, rank() over (order by amount) from sale                            | uses over
            select shop as p from sale order by amount limit 3                                   | uses limit
            select shop as p, sum(amount) from sale group by shop with rollup                    | uses with
            select shop as p, sum(amount) from sale group by rollup (shop)                       | uses rollup
            select shop as p from sale right join store on shop = name                           | uses right
            select distinct on (amount) shop as p from sale                                      | distinct on
            select shop as p from sale union select name from store                              | uses union
            select town as p from sale join store on shop = name                                 | not known by "town"
            select sale.id as p from sale s join (select 1 as id) sale on true                   | not known by "id"
            select max(shop) as p from sale                                                      | neither a column
            select amount % 2 as p from sale                                                     | neither a column
            select shop as p, count(*) from sale group by amount                                 | not grouped
            select shop as p from (select * from sale) t                                         | plain table
            select shop as p from sale s(shop, id)                                               | plain table
            select shop as p from sale where at > now()                                          | the clock
            select shop as p, now() as n, n - at as waited from sale                             | the clock
            select *, date(at) as p from sale                                                    | day of at
            select * rename (shop as p) from sale                                                | not plainly listed
            select p: shop from sale                                                             | not plainly listed
            select w as p from sale                                                              | cannot be told apart
            """)
    void skipsPartitionsOnlyWhereThatIsSound(String sql, String verdict) {
        PlannedView view = view(sql, ", partition: p");
        view.spec()
                .partitioning()
                .ifPresentOrElse(
                        by -> assertThat((by.byDay() ? "day of " : "") + by.inputColumn())
                                .isEqualTo(verdict),
                        () -> assertThat(view.whyWhole().orElseThrow()).contains(verdict));
        assertThat(view.whyWhole().isEmpty()).isEqualTo(verdict.equals("shop") || verdict.startsWith("day of"));
    }

    @Test
    void aStarMayTakeThePartitionsName() {
        assertThat(view("select *, id as shop from sale", ", partition: shop").whyWhole())
                .contains("its columns are not plainly listed");
    }

    @Test
    void aPartitionMustBeAColumnOfTheView() {
        assertThatThrownBy(() -> view("select shop, amount from sale", ", partition: shpo"))
                .hasMessageContaining("no column \"shpo\"; did you mean \"shop\"?");
    }

    @Test
    void viewsComeAfterWhatTheyReadAndInheritItsPartitions() {
        List<PlannedView> views = plan("""
                  top: {sql: select * from middle where total > 0, partition: shop}
                  middle: {sql: "select shop, sum(amount) as total from sale group by shop", partition: shop}
                """);
        assertThat(views)
                .extracting(PlannedView::describe)
                .containsExactly(
                        "view middle reads sale; it is recomputed by shop as sale changes",
                        "view top reads middle; it is recomputed by shop as middle changes");
    }

    @Test
    void aViewIsRedefinedWithWhatItReads() {
        String top = "  top: {sql: select * from middle}\n";
        assertThat(plan(top + "  middle: {sql: select 1}").get(1).spec().definition())
                .isNotEqualTo(
                        plan(top + "  middle: {sql: select 2}").get(1).spec().definition())
                .isEqualTo(plan(top + "  middle: {sql: select 1, period: 1m}")
                        .get(1)
                        .spec()
                        .definition());
    }

    @Test
    void refusesACycleAndATablesName() {
        assertThatThrownBy(() -> plan("  a: {sql: select * from b}\n  b: {sql: select * from a}"))
                .hasMessageContaining("a reads b reads a");
        assertThatThrownBy(() -> plan("  Sale: {sql: select 1}")).hasMessageContaining("repeats \"sale\"");
    }

    @Test
    void anyJumbleIsPlannedOrRefusedInOneLine() {
        String[] words = "select from sale store with as ( ) , . * join group by shop p cast date :: 1 distinct ;"
                .split(" ", -1);
        Random random = new Random(7);
        int planned = 0;
        for (int i = 0; i < 400; i++) {
            StringBuilder sql = new StringBuilder(random.nextBoolean() ? "select" : "with");
            random.ints(random.nextInt(8), 0, words.length)
                    .forEach(word -> sql.append(' ').append(words[word]));
            try {
                planned += view(sql + (i % 2 == 0 ? " from sale" : ""), ", partition: shop")
                        .spec()
                        .name()
                        .length();
            } catch (PipelineException refusal) {
                assertThat(refusal.getMessage()).startsWith("shop.yaml:9:");
            }
        }
        assertThat(planned).isPositive();
    }

    private static PlannedView view(String sql, String more) {
        return plan("  v: {sql: '" + sql.replace("'", "''") + "'" + more + "}").get(0);
    }

    private static List<PlannedView> plan(String views) {
        return Plan.of(Pipeline.parse(Path.of("shop.yaml"), TABLES + views, Map.of()))
                .views();
    }
}
