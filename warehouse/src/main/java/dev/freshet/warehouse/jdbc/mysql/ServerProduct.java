package dev.freshet.warehouse.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** Where MySQL and MariaDB differ. */
enum ServerProduct {
    MYSQL("MySQL", "utf8mb4_0900_bin"),
    MARIADB("MariaDB", "utf8mb4_nopad_bin");

    private final String title;
    private final String exactCollation;

    ServerProduct(String title, String exactCollation) {
        this.title = title;
        this.exactCollation = exactCollation;
    }

    /** The collation in which case, accents and trailing spaces all count. */
    String exactCollation() {
        return exactCollation;
    }

    /** What follows the values of an {@code INSERT} that updates these columns of the rows it collides with. */
    String onDuplicateKey(List<String> columns) {
        String update = " ON DUPLICATE KEY UPDATE ";
        return columns.stream()
                .map(SqlText::quote)
                .map(name -> name + " = " + (this == MYSQL ? "freshet_new." + name : "VALUES(" + name + ")"))
                .collect(joining(", ", this == MYSQL ? " AS freshet_new" + update : update, ""));
    }

    @Override
    public String toString() {
        return title;
    }
}
