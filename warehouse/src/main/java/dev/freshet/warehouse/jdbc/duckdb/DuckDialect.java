package dev.freshet.warehouse.jdbc.duckdb;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Dialect;
import java.util.List;

/** DuckDB. This class names none of the driver's, because the job for Flink is shipped without them. */
public final class DuckDialect implements Dialect {
    @Override
    public List<String> urlPrefixes() {
        return List.of(DuckDatabase.SCHEME);
    }

    @Override
    public boolean isFile() {
        return true;
    }

    @Override
    public Database open(Secret url, WarehouseSettings settings, boolean writable) {
        return DuckDatabase.open(url, writable);
    }
}
