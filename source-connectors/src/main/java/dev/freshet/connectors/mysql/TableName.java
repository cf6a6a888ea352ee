package dev.freshet.connectors.mysql;

import dev.freshet.records.Messages;

/** A table's full name, as the server's catalog spells it. */
record TableName(String database, String table) {
    static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    String sql() {
        return quoted(database) + "." + quoted(table);
    }

    @Override
    public String toString() {
        return Messages.printable(database + "." + table);
    }
}
