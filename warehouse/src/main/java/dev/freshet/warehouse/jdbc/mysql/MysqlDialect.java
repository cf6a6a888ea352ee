package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDialect;
import java.util.List;

/** MySQL and MariaDB. */
public final class MysqlDialect implements WarehouseDialect {
    @Override
    public List<String> urlPrefixes() {
        return List.of(MysqlConnections.MYSQL_SCHEME + "//", MysqlConnections.MARIADB_SCHEME + "//");
    }

    @Override
    public WarehouseDatabase open(Secret url, DatabaseSettings settings, boolean writable) {
        return MysqlDatabase.open(url, settings, writable);
    }
}
