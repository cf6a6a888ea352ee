package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDialect;
import java.util.List;

/** DuckDB. This class names none of the driver's, because the job for Flink is shipped without them. */
public final class DuckDialect implements WarehouseDialect {
    @Override
    public List<String> urlPrefixes() {
        return List.of(DuckDatabase.SCHEME);
    }

    @Override
    public boolean isFile() {
        return true;
    }

    @Override
    public WarehouseDatabase open(Secret url, DatabaseSettings settings, boolean writable) {
        return DuckDatabase.open(url, writable);
    }
}
