package dev.freshet.cli;

import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.Flavor;
import java.util.List;

/** Each database and write path. */
enum TestWarehouse {
    DUCKDB("DuckDB"),
    MYSQL_LOAD_DATA("LOAD DATA LOCAL"),
    MYSQL_INSERT("INSERT"),
    MARIADB("MariaDB");

    /** What a load says of it. */
    final String announced;

    TestWarehouse(String announced) {
        this.announced = announced;
    }

    /** The options that choose a new, empty warehouse. */
    List<String> options() {
        return switch (this) {
            case DUCKDB -> List.of();
            case MYSQL_LOAD_DATA -> List.of("--warehouse", url(Flavor.MYSQL));
            case MYSQL_INSERT -> List.of("--warehouse", url(Flavor.MYSQL) + "&allowLoadLocalInfile=false");
            case MARIADB -> List.of("--warehouse", url(Flavor.MARIADB));
        };
    }

    private static String url(Flavor flavor) {
        return DatabaseServer.shared(flavor).newDatabase().url();
    }
}
