package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.WarehouseSettings;
import dev.freshet.warehouse.jdbc.dialect.Database;
import dev.freshet.warehouse.jdbc.dialect.Dialect;
import java.util.List;

/** MySQL and MariaDB. */
public final class MysqlDialect implements Dialect {
    @Override
    public List<String> urlPrefixes() {
        return List.of(Connector.MYSQL_SCHEME + "//", Connector.MARIADB_SCHEME + "//");
    }

    @Override
    public Database open(Secret url, WarehouseSettings settings, boolean writable) {
        return MysqlDatabase.open(url, settings, writable);
    }
}
