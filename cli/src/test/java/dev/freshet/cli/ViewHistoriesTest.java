package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Views equal their SQL after random changes and real kills. {@code -Dfreshet.kills=N} makes the history longer. */
class ViewHistoriesTest {
    private static final int KILLS = Integer.getInteger("freshet.kills", 1);
    private static final String[] SHOPS = {"a", "A", "a ", "b", "c", "d", "e", "f", "g'", "", null};
    private static final String TABLES = """
            name: shop
            sources:
              sales: {key: [id], columns: {id: int not null, shop: varchar(4), amount: int, sold: timestamp}}
              shops: {key: [name], columns: {name: varchar(4) not null, town: int}}
              readings: {columns: {meter: int, shop: varchar(4)}}
            tables:
              sale: {from: sales}
              store: {from: shops, group: stores}
              latest: {from: readings, key: [meter]}
              reading: {from: readings}
            views:
            """;

    /** By each view's name and partition. */
    private static final Map<String, String> VIEWS = new LinkedHashMap<>();

    static {
        VIEWS.put("totals shop", "select shop, sum(amount) as total from sale group by shop");
        VIEWS.put("daily dated", "select cast(sold as date) as dated, max(amount) as most from sale group by 1");
        VIEWS.put("moments sold", "select sold, count(*) as sales from sale group by sold");
        VIEWS.put("placed shop", "select shop, id, town from sale left join store on shop = name");
        VIEWS.put("good shop", "select * from totals where total > 20");
        VIEWS.put("meters shop", "select shop, count(*) as meters from latest group by shop");
        VIEWS.put("counted meter", "select meter, count(*) as readings from reading group by meter");
        VIEWS.put("ranked shop", "select shop, rank() over (order by total) as place from totals");
        VIEWS.put("gap most", "select max(most) as most, (select count(*) from good) as shops from daily");
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MYSQL_LOAD_DATA"})
    void viewsEqualTheirSql(TestWarehouse warehouse) throws Exception {
        StringBuilder text = new StringBuilder(TABLES);
        VIEWS.forEach(
                (view, sql) -> text.append("  " + view.replace(" ", ": {partition: ") + ", sql: \"" + sql + "\"}\n"));
        List<String> pipeline =
                Invocation.words(Files.writeString(folder.resolve("shop.yaml"), text), warehouse.options());
        String address = FreshetProcess.freeAddress();
        Random random = new Random(KILLS);
        try (FlowRegulator sender = FlowRegulator.builder("till", folder.resolve("spool"))
                .to(address)
                .open()) {
            for (int round = 0; round < KILLS; round++) {
                try (FreshetProcess killed =
                        FreshetProcess.serving(folder, "run", pipeline, "--listen", address, "--http", "0")) {
                    change(sender, random, 5);
                    awaitEqual(pipeline);
                    // The kill finds these committed, and the views on their way.
                    change(sender, random, 1 + random.nextInt(8));
                }
            }
            try (Serving service = new Serving("run", pipeline, "--listen", address, "--http", "0")) {
                awaitEqual(pipeline);
                change(sender, random, 20);
            }
        }
        assertEqual(pipeline);
        assertThat(Invocation.rows(pipeline, "select * from placed")).isNotEmpty();
    }

    /** Few changes to a commit, so that most partitions are skipped. */
    private static void change(FlowRegulator sender, Random random, int commits) throws InterruptedException {
        Source sales = sender.source(
                "sales", Schema.parse("id: int not null", "shop: varchar(4)", "amount: int", "sold: timestamp"), "id");
        Source shops = sender.source("shops", Schema.parse("name: varchar(4) not null", "town: int"), "name");
        Source readings = sender.source("readings", Schema.parse("meter: int", "shop: varchar(4)"));
        for (int commit = 0; commit < commits; commit++) {
            for (int i = 0; i < 3; i++) {
                String shop = SHOPS[random.nextInt(SHOPS.length)];
                LocalDateTime sold =
                        LocalDateTime.of(2026, 1, 1 + random.nextInt(9), 0, 0).minusNanos(1_000L * random.nextInt(2));
                switch (random.nextInt(12)) {
                    case 0 -> shops.update(shop == null ? "b" : shop, random.nextInt(3));
                    case 1, 2 -> sales.delete(random.nextInt(12));
                    case 3, 4, 5 -> readings.insert(random.nextInt(5) == 0 ? null : random.nextInt(3), shop);
                    default ->
                        sales.update(
                                random.nextInt(12), shop, random.nextInt(40), random.nextInt(9) == 0 ? null : sold);
                }
            }
            sender.awaitLoaded();
        }
    }

    private static void awaitEqual(List<String> pipeline) {
        // The comparison costs more than the refreshes that it waits for.
        await().pollInterval(Duration.ofMillis(400))
                .atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> assertEqual(pipeline));
    }

    /** One query, since each command opens the warehouse anew. */
    private static void assertEqual(List<String> pipeline) {
        List<String> differences = VIEWS.entrySet().stream()
                .map(view -> """
                        select '%1$s' as name from (select * from %1$s except all select * from (%2$s) q) extra
                        union all select '%1$s' from (select * from (%2$s) q except all select * from %1$s) missing
                        """.formatted(view.getKey().split(" ", -1)[0], view.getValue()))
                .toList();
        assertThat(Invocation.rows(pipeline, String.join(" union all ", differences)))
                .as("the views that differ from their SQL")
                .isEmpty();
    }
}
