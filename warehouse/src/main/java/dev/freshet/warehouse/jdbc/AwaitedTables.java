package dev.freshet.warehouse.jdbc;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells a query that came before the pipeline's first start from one that is wrong. */
final class AwaitedTables {

    private final WarehouseDatabase database;
    private final List<String> names;

    AwaitedTables(WarehouseDatabase database, DatabaseSettings settings) {
        this.database = database;
        this.names = Stream.concat(
                        Stream.concat(settings.tables().stream(), Stream.of(RejectsTable.TABLE))
                                .map(TableSpec::name),
                        settings.views().stream().map(ViewSpec::name))
                .toList();
    }

    /** Why the query failed, if it names a table that the pipeline is yet to create. */
    Optional<String> explain(String sql, SQLException failure) {
        if (!database.isMissingTable(failure)) {
            return Optional.empty();
        }
        try (JdbcTransaction transaction = database.begin()) {
            for (String name : names) {
                if (mentions(sql, name) && !database.exists(transaction, name)) {
                    return Optional.of("table " + Messages.quote(name) + " does not exist in " + database.name()
                            + "; the first \"freshet load\" or \"freshet run\" there creates it");
                }
            }
        } catch (SQLException another) {
            failure.addSuppressed(another);
        }
        return Optional.empty();
    }

    private static boolean mentions(String sql, String name) {
        return Pattern.compile("(?i)\\b" + Pattern.quote(name) + "\\b")
                .matcher(sql)
                .find();
    }
}
