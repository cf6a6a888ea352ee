package dev.freshet.warehouse.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDialect;
import dev.freshet.warehouse.jdbc.duckdb.DuckDatabase;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DialectRegistryTest {
    public static final class OwnDialect implements WarehouseDialect {
        @Override
        public List<String> urlPrefixes() {
            return List.of("jdbc:own:");
        }

        @Override
        public WarehouseDatabase open(Secret url, DatabaseSettings settings, boolean writable) {
            return DuckDatabase.open(settings.embeddedFile().resolveSibling("own.duckdb"), writable);
        }
    }

    @Test
    void aDialectOnTheClassPathIsFoundByItsUrl(@TempDir Path folder) throws IOException {
        DatabaseSettings settings = new DatabaseSettings(
                new Secret("jdbc:own:dw"), null, null, folder.resolve("dw"), "shop", List.of(), List.of(), 1);
        assertThatThrownBy(() -> JdbcWarehouse.open(settings))
                .hasMessage("the warehouse URL must start with jdbc:mysql://, jdbc:mariadb:// or jdbc:duckdb:");

        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(WarehouseDialect.class.getName()), OwnDialect.class.getName());
        ClassLoader former = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader plugins =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, former)) {
            Thread.currentThread().setContextClassLoader(plugins);
            try (Warehouse warehouse = JdbcWarehouse.open(settings)) {
                assertThat(warehouse.description()).contains("own.duckdb");
            }
        } finally {
            Thread.currentThread().setContextClassLoader(former);
        }
    }
}
