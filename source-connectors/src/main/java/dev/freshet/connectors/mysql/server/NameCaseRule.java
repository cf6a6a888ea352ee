package dev.freshet.connectors.mysql.server;

import java.util.List;

/** How a server compares the names of databases and tables. */
public enum NameCaseRule {
    EXACT,
    /** The catalog may keep the case that a table was created with, while the binlog has its name in lower case. */
    IGNORING_CASE;

    public static NameCaseRule of(SourceServer server) {
        return server.query("SELECT @@lower_case_table_names").equals(List.of(List.of("0"))) ? EXACT : IGNORING_CASE;
    }

    public boolean same(String name, String other) {
        return this == EXACT ? name.equals(other) : name.equalsIgnoreCase(other);
    }

    public boolean same(TableName name, TableName other) {
        return same(name.table(), other.table()) && same(name.database(), other.database());
    }
}
