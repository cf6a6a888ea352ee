package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.WarehouseException;
import java.util.List;

/**
 * A kind of database that can be a warehouse. One that is not built in is found on the class path by {@link
 * java.util.ServiceLoader}.
 */
public interface WarehouseDialect {
    /** How its URLs start, such as {@code jdbc:mysql://}. */
    List<String> urlPrefixes();

    /** Whether the database is a local file, which one process at a time may write. */
    default boolean isFile() {
        return false;
    }

    /**
     * Connects, or fails with a {@link WarehouseException}.
     *
     * @param writable if false, nothing is created, not even the database
     */
    WarehouseDatabase open(Secret url, DatabaseSettings settings, boolean writable);
}
