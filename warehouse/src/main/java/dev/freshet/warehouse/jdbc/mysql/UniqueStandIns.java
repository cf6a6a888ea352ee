package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Frees rows' unique values by updating them to stand-ins. The server checks unique keys row by row, so that is how two
 * rows swap a value while both stay in the table, with all that points at them. Only the server knows which values a
 * column takes, so several are tried.
 */
final class UniqueStandIns {
    /** Deals with a row whose columns take no stand-in. */
    interface LastResort {
        void run(JdbcTransaction transaction, RowPack key) throws SQLException;
    }

    private enum Outcome {
        DONE,
        REFUSED,
        /** A foreign key forbids any change of the value. */
        FORBIDDEN
    }

    /** A range of ASCII, which can join text of any character set, and how many of its characters to try. */
    private record Alphabet(char first, char last, List<Integer> lengths) {
        /** The expression for so many random characters, other ones for each row. */
        String noise(int length) {
            String code = (int) first + " + FLOOR(RAND() * " + (last - first + 1) + ")";
            return "CHAR(" + String.join(", ", Collections.nCopies(length, code)) + " USING ascii)";
        }
    }

    /** Real values seldom start with punctuation, so no row wants such a stand-in. Letters pass more checks. */
    private static final List<Alphabet> ALPHABETS =
            List.of(new Alphabet('!', '*', List.of(8, 4, 2, 1)), new Alphabet('a', 'z', List.of(8, 4)));

    /** Primes, so that a shifted value is seldom one that another row has or wants. */
    private static final List<Long> SHIFTS = List.of(1_000_000_007L, 20_011L, 101L);

    private final TableSpec spec;
    private final KeyedRows keyed;
    private final List<String> definition;
    private final LastResort lastResort;

    UniqueStandIns(TableSpec spec, KeyedRows keyed, String definition, LastResort lastResort) {
        this.spec = spec;
        this.keyed = keyed;
        this.definition = definition.lines().map(String::strip).toList();
        this.lastResort = lastResort;
    }

    void vacate(JdbcTransaction transaction, RowPack keys) throws SQLException {
        for (String line : definition) {
            List<Field> columns =
                    line.startsWith("UNIQUE KEY ") || line.startsWith("PRIMARY KEY ") ? columnsBehind(line) : List.of();
            if (!columns.isEmpty()) {
                vacate(transaction, columns, keys);
            }
        }
    }

    /** A change in any one of a unique key's columns frees it. */
    private void vacate(JdbcTransaction transaction, List<Field> columns, RowPack keys) throws SQLException {
        List<String> changes = columns.stream().flatMap(UniqueStandIns::changes).toList();
        Outcome outcome = tryEach(transaction, changes, keys);
        if (outcome == Outcome.REFUSED) {
            // The column may be a foreign key itself. NULL comes only here, where it cannot cascade:
            // the rows that it reached would stay NULL.
            List<String> unchecked = Stream.concat(
                            columns.stream()
                                    .filter(Field::nullable)
                                    .map(column -> SqlText.quote(column.name()) + " = NULL"),
                            changes.stream())
                    .toList();
            outcome = SessionVariables.withoutForeignKeys(transaction, () -> tryEach(transaction, unchecked, keys));
        }
        if (outcome != Outcome.DONE && keys.size() > 1) {
            vacate(transaction, columns, keys.slice(0, keys.size() / 2));
            vacate(transaction, columns, keys.slice(keys.size() / 2, keys.size()));
        } else if (outcome == Outcome.REFUSED) {
            lastResort.run(transaction, keys);
        }
    }

    private Outcome tryEach(JdbcTransaction transaction, List<String> assignments, RowPack keys) throws SQLException {
        Outcome outcome = Outcome.REFUSED;
        for (String assignment : assignments) {
            try {
                keyed.run(
                        transaction,
                        "UPDATE " + SqlText.quote(spec.name()) + " SET " + assignment,
                        keys,
                        MultiRowStatements.UPDATE);
                return Outcome.DONE;
            } catch (SQLException e) {
                if (MysqlErrors.classify(e) != WarehouseDatabase.Trouble.REFUSAL) {
                    throw e;
                }
                outcome = MysqlErrors.isReferenced(e) ? Outcome.FORBIDDEN : outcome;
            }
        }
        return outcome;
    }

    /** The pipeline's values that an index is made of: directly, by an expression, or by a generated column. */
    private List<Field> columnsBehind(String index) {
        String parts = index.substring(index.indexOf(" ("));
        List<String> generated = definition.stream()
                .filter(line -> line.contains(" GENERATED ALWAYS AS "))
                .filter(line -> parts.contains(line.substring(0, line.indexOf("` ") + 1)))
                .toList();
        return spec.schema().fields().stream()
                .filter(field -> !spec.key().contains(field.name()))
                .filter(field ->
                        Stream.concat(Stream.of(parts), generated.stream()).anyMatch(names(field)))
                .toList();
    }

    private static Predicate<String> names(Field column) {
        return Pattern.compile(SqlText.quote(column.name()), Pattern.LITERAL | Pattern.CASE_INSENSITIVE)
                .asPredicate();
    }

    /** Each keeps as much of the old value's shape as it can, for the sake of the table's checks. */
    private static Stream<String> changes(Field field) {
        String name = SqlText.quote(field.name());
        Stream<String> values = switch (field.type().kind()) {
            case VARCHAR, TEXT, BYTES, JSON -> ALPHABETS.stream().flatMap(alphabet -> withNoise(name, alphabet));
            case BOOLEAN, INT, BIGINT, DECIMAL, DOUBLE ->
                SHIFTS.stream().flatMap(shift -> Stream.of(name + " + " + shift, name + " - " + shift));
            case DATE, TIMESTAMP, INSTANT ->
                Stream.of(
                                " + INTERVAL 365243 DAY",
                                " - INTERVAL 365243 DAY",
                                " - INTERVAL 10007 DAY",
                                " + INTERVAL 3 DAY")
                        .map(shift -> name + shift);
        };
        return values.map(value -> name + " = " + value);
    }

    /** The text behind random characters or, since that may be too long, with them in place of its first ones. */
    private static Stream<String> withNoise(String column, Alphabet alphabet) {
        return Stream.concat(
                Stream.of("CONCAT(" + alphabet.noise(8) + ", " + column + ")"),
                alphabet.lengths().stream()
                        .map(length -> "CONCAT(" + alphabet.noise(length) + ", SUBSTRING(" + column + ", "
                                + (length + 1) + "))"));
    }
}
