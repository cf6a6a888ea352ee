package dev.freshet.warehouse.jdbc;

import dev.freshet.testing.Flavor;

/** Each database, by each of its write paths. */
enum Setup {
    DUCKDB(null, true),
    MYSQL_LOAD(Flavor.MYSQL, true),
    MYSQL_INSERT(Flavor.MYSQL, false),
    MARIADB_LOAD(Flavor.MARIADB, true),
    MARIADB_INSERT(Flavor.MARIADB, false);

    final Flavor flavor;
    final boolean bulk;

    Setup(Flavor flavor, boolean bulk) {
        this.flavor = flavor;
        this.bulk = bulk;
    }
}
