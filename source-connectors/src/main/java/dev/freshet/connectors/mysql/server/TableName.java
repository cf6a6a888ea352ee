package dev.freshet.connectors.mysql.server;

import dev.freshet.records.Messages;

/** A table's full name, as the server's catalog spells it. */
public record TableName(String database, String table) {
    public static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public String sql() {
        return quoted(database) + "." + quoted(table);
    }

    @Override
    public String toString() {
        return Messages.printable(database + "." + table);
    }
}
