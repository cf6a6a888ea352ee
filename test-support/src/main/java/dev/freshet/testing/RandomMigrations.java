package dev.freshet.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A seeded history of two tables, in which rows change between ALTERs of every kind.
 *
 * <p>{@code t} has a key and meets them all, logged or not. {@code log} has none, and meets only logged ones that keep its
 * values. Each column has values of its own, so one that lands in another column shows: {@code a} is 1000 to 1999,
 * {@code b} is 2000 to 2999, and the spare columns are negative.
 */
public final class RandomMigrations {
    public static final String KEYED_COLUMNS = "id: int, a: int, b: int, name: text, size: text";
    public static final String KEYED_QUERY = "select id, a, b, name, size from t order by id";
    public static final String KEYLESS_COLUMNS = "n: int, a: int, b: int";
    public static final String KEYLESS_QUERY = "select n, a, b from log order by n";

    /** What a row of either query may look like, with a bar between its values. */
    public static final String ROW_FORM = "\\d+\\|1\\d{3}\\|2\\d{3}(\\|n\\d*\\|[sml])?";

    private static final int KEYS = 200;
    private static final List<String> NUMBER_TYPES =
            List.of("SMALLINT", "INT", "INT UNSIGNED", "BIGINT", "DECIMAL(9, 0)");

    private final TestDatabase database;
    private final Random random;
    private final List<String> keyedSpares = new ArrayList<>(List.of("s0"));
    private final List<String> keylessSpares = new ArrayList<>(List.of("s0"));
    private final List<String> history = new ArrayList<>();
    private int serial;
    private boolean mayHideChange = true;

    /** Makes the tables. */
    public RandomMigrations(TestDatabase database, long seed) {
        this.database = database;
        this.random = new Random(seed);
        run(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, s0 INT DEFAULT -1, b INT, name VARCHAR(9), size ENUM('s', 'm', 'l'))",
                "CREATE TABLE log (n INT, a INT, s0 INT DEFAULT -1, b INT)",
                "INSERT INTO t (id, a, b, name, size) WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < "
                        + KEYS + ") SELECT i, 1000 + i, 2000 + i, CONCAT('n', i), 'm' FROM n");
    }

    /** Changes some rows, or alters a table. */
    public void step() {
        switch (random.nextInt(8)) {
            case 0 -> run("ALTER TABLE t " + keyedClause());
            case 1, 4 -> alterUnlogged();
            case 2 -> run("ALTER TABLE log " + harmlessClause(keylessSpares));
            case 3 -> replaceOrMaintain();
            default -> changeRows();
        }
    }

    /** Says that the reader has caught up with all steps so far. */
    public void caughtUp() {
        mayHideChange = true;
    }

    public void dropFollowedColumn() {
        run("ALTER TABLE t DROP b");
    }

    /** All statements so far, for the message of a test that fails. */
    @Override
    public String toString() {
        return String.join(";\n", history);
    }

    private void changeRows() {
        int key = 1 + random.nextInt(KEYS);
        int value = random.nextInt(1000);
        run(
                "BEGIN",
                "REPLACE INTO t (id, a, b, name, size) VALUES (%d, %d, %d, 'n', '%s')"
                        .formatted(key, 1000 + value, 2999 - value, pick(List.of("s", "m", "l"))),
                "UPDATE t SET a = " + (1999 - value) + " WHERE id % 40 = " + random.nextInt(40),
                "DELETE FROM t WHERE id = " + (1 + random.nextInt(KEYS)),
                "INSERT INTO log (n, a, b) VALUES (" + ++serial + ", " + (1000 + value) + ", " + (2000 + key) + ")",
                random.nextInt(8) == 0 ? "ROLLBACK" : "COMMIT");
    }

    /**
     * Nothing can show an unlogged change that leaves the catalog as a logged one would. So one that changes values, or that
     * might undo another, also adds a column that stays.
     */
    private void alterUnlogged() {
        boolean traceless = mayHideChange && random.nextInt(4) > 0;
        mayHideChange &= !traceless;
        String clause;
        if (!traceless) {
            clause = keyedClause() + ", ADD trace" + ++serial + " BIT";
        } else if (random.nextBoolean()) {
            clause = "MODIFY b INT" + place("b", keyedSpares);
        } else {
            clause = harmlessClause(keyedSpares);
        }
        run("SET sql_log_bin = 0", "ALTER TABLE t " + clause);
        changeRows();
    }

    private void replaceOrMaintain() {
        switch (random.nextInt(4)) {
            case 0 -> run("FLUSH BINARY LOGS");
            case 1 -> run("FLUSH TABLES t, log");
            case 2 -> run("--\nOPTIMIZE TABLE " + pick(List.of("t", "log")));
            default ->
                run(
                        "CREATE TABLE shadow LIKE t",
                        "INSERT INTO shadow SELECT * FROM t WHERE id % 17 <> " + random.nextInt(17),
                        "RENAME TABLE t TO old, shadow TO t",
                        "DROP TABLE old");
        }
    }

    private String keyedClause() {
        return switch (random.nextInt(8)) {
            case 0 -> "MODIFY a " + pick(NUMBER_TYPES) + place("a", keyedSpares);
            case 1 -> "MODIFY name " + pick(List.of("VARCHAR(2)", "VARCHAR(20)", "TEXT", "CHAR(9) CHARSET latin1"));
            case 2 -> "MODIFY size ENUM(" + pick(List.of("'s', 'm', 'l'", "'l', 'm', 's'", "'s', 'm', 'l', 'x'")) + ")";
            case 3 -> "DROP b, ADD b INT DEFAULT " + (2000 + random.nextInt(1000)) + place("b", keyedSpares);
            default -> harmlessClause(keyedSpares);
        };
    }

    private String harmlessClause(List<String> spares) {
        String fresh = "s" + ++serial;
        int kind = random.nextInt(spares.isEmpty() ? 3 : 6);
        String spare = kind < 3 ? "" : spares.remove(random.nextInt(spares.size()));
        String clause = switch (kind) {
            case 0 -> "ADD COLUMN " + fresh + " INT DEFAULT -1" + place(fresh, spares);
            case 1 -> {
                String moved = pick(List.of("a", "b"));
                yield "MODIFY " + moved + " INT" + place(moved, spares);
            }
            case 2 -> "COMMENT 'after " + fresh + "'";
            case 3 -> "DROP " + spare;
            case 4 -> "RENAME COLUMN " + spare + " TO " + fresh;
            default -> "CHANGE " + spare + " " + fresh + " INT DEFAULT -2" + place(fresh, spares);
        };
        if (kind == 0 || kind > 3) {
            spares.add(fresh);
        }
        return clause;
    }

    private String place(String column, List<String> spares) {
        List<String> others = new ArrayList<>(List.of("a", "b"));
        others.addAll(spares);
        others.remove(column);
        return switch (random.nextInt(4)) {
            case 0 -> "";
            case 1 -> " FIRST";
            default -> " AFTER " + pick(others);
        };
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private void run(String... statements) {
        history.addAll(List.of(statements));
        List<String> lenient = new ArrayList<>(List.of("SET sql_mode = ''"));
        lenient.addAll(List.of(statements));
        database.execute(lenient.toArray(String[]::new));
    }
}
