package dev.freshet.testing;

/** The two kinds of server that speak MySQL's protocol. */
public enum Flavor {
    MYSQL,
    MARIADB
}
