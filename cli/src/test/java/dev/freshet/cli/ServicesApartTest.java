package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changing, reconciling and adopting from a staging area that reaches its warehouse only through the table services. */
class ServicesApartTest {
    private static final String ORDERS = """
            sources:
              orders: {key: [id], columns: {id: int not null, city: varchar(5), amount: int}}
            steps:
              cities: {from: orders, aggregate: {by: [city], values: {amount: sum(amount)}}}
            tables:
              orders: {from: orders, existing: adopt}
            """;
    private static final String CITIES = "  cities: {from: cities, group: totals}\n";
    private static final String VIEW = """
            views:
              by_city: {sql: "select city, count(*) as n from orders group by city", partition: city}
            """;

    @TempDir
    Path folder;

    private final String address = FreshetProcess.freeAddress();
    private Site database;

    ServicesApartTest() throws IOException {}

    @Test
    void aPipelineIsAdoptedChangedRebuiltAndRecoveredWhileTheServicesRunOn() throws Exception {
        database = new Site(Files.createDirectory(folder.resolve("beside")), TestWarehouse.DUCKDB).byHand("""
                CREATE TABLE orders (id INT PRIMARY KEY, city VARCHAR(5), amount INT);
                INSERT INTO orders VALUES (1, 'Ayr', 1), (2, 'Ayr', 2);
                """);
        try (Serving services = startServices(ORDERS)) {
            edit(ORDERS);
            run("load", database.csv("orders", "id,city,amount", "3,Bath,3"));

            edit(ORDERS + CITIES);
            run("apply");
            assertThat(rows("select * from cities order by 1")).containsExactly("Ayr,3", "Bath,3");

            try (Serving service = new Serving("run", edit(ORDERS + CITIES), "--listen", "0")) {
                edit(ORDERS + CITIES + VIEW);
                run("apply");
                run("send", database.csv("orders", "id,city,amount", "1,Bath,5"));
                run("rebuild", "cities");
                run("reconcile");
            }
            assertThat(rows("select * from cities order by 1")).containsExactly("Ayr,2", "Bath,8");
            assertThat(rows("select * from by_city order by 1")).containsExactly("Ayr,1", "Bath,2");

            DurableFiles.deleteTree(folder.resolve(".freshet"));
            run("rebuild", "--lost-data-folder");
            run("load", database.csv("orders", "id,city,amount", "2,Bath,1"));
            assertThat(rows("select * from cities")).containsExactly("Bath,9");
        }
    }

    @Test
    void damageIsRepairedAndAnEditAppliedThoughTheServicesAlreadyHaveIt() throws Exception {
        database = new Site(Files.createDirectory(folder.resolve("beside")), TestWarehouse.MARIADB);
        String widened = ORDERS.replace("amount: int}", "amount: int, note: text}") + CITIES;
        try (Serving services = startServices(ORDERS + CITIES)) {
            edit(ORDERS + CITIES);
            run("load", database.csv("orders", "id,city,amount", "1,Ayr,1", "2,Bath,2"));
            database.byHand("UPDATE cities SET amount = 9 WHERE city = 'Ayr'");
            assertThat(Invocation.of("reconcile", pipeline()).exitedWith(1).out())
                    .contains("cities", "changed");
            run("reconcile", "--repair");
            assertThat(rows("select city, amount from cities order by 1")).containsExactly("Ayr,1", "Bath,2");
        }
        try (Serving services = startServices(widened)) {
            edit(widened);
            run("apply");
            run("load", database.csv("orders", "id,city,amount,note", "3,Ayr,4,new"));
            assertThat(rows("select id, note from orders where note is not null"))
                    .containsExactly("3,new");
        }
    }

    private Serving startServices(String yaml) throws IOException {
        database.pipeline(yaml + "security: {token: sesame-sesame-sesame}\n");
        return new Serving("warehouse", database.options(), "--listen", address);
    }

    /** The staging area's own file, which does not say where the database is. */
    private Path edit(String yaml) throws IOException {
        return Files.writeString(
                pipeline(),
                "name: shop\n" + yaml + "security: {token: sesame-sesame-sesame}\nwarehouse: {services: \"http://"
                        + address + "\"}\n");
    }

    private Path pipeline() {
        return folder.resolve("shop.yaml");
    }

    private void run(String command, Object... arguments) {
        Invocation.of(command, pipeline(), List.of(arguments)).exitedWith(0);
    }

    private List<String> rows(String query) {
        return Invocation.rows(pipeline(), query);
    }
}
