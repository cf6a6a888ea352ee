package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** A pipeline file and a warehouse that a test also works on by hand. */
final class Site {
    final String url;

    private final Path folder;
    private int files;

    public Site(Path folder, TestWarehouse warehouse) {
        this(
                folder,
                warehouse == TestWarehouse.DUCKDB
                        ? "jdbc:duckdb:" + folder.resolve("dw.duckdb")
                        : warehouse.options().get(1));
    }

    public Site(Path folder, String url) {
        this.folder = folder;
        this.url = url;
    }

    Site pipeline(String yaml) throws IOException {
        Files.writeString(folder.resolve("shop.yaml"), "name: shop\n" + yaml);
        return this;
    }

    /** Runs statements that end in semicolons, in which {@code TIME6} is the database's type for a timestamp. */
    Site byHand(String script) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : script.strip().split(";", 0)) {
                statement.execute(sql.replace("TIME6", url.startsWith("jdbc:duckdb") ? "TIMESTAMP" : "DATETIME(6)"));
            }
        }
        return this;
    }

    List<String> options() {
        return Invocation.words(folder.resolve("shop.yaml"), "--warehouse", url);
    }

    String csv(String source, String... lines) throws IOException {
        return source + "=" + Files.write(folder.resolve(++files + ".csv"), List.of(lines));
    }

    Invocation run(String command, Object... arguments) {
        return Invocation.of(command, options(), List.of(arguments));
    }

    List<String> rows(String query) {
        return Invocation.rows(options(), query);
    }

    void awaitRows(String query, String... expected) {
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat(rows(query)).containsExactly(expected));
    }

    Invocation status(Object... arguments) {
        return Invocation.of("status", folder.resolve("shop.yaml"), List.of(arguments));
    }
}
