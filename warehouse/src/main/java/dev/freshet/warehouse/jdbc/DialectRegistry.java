package dev.freshet.warehouse.jdbc;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDialect;
import dev.freshet.warehouse.jdbc.duckdb.DuckDatabase;
import dev.freshet.warehouse.jdbc.duckdb.DuckDialect;
import dev.freshet.warehouse.jdbc.mysql.MysqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The registry of dialects: those that are built in, and those on the class path. A URL's start chooses one. */
public final class DialectRegistry {
    private static final List<WarehouseDialect> BUILT_IN = List.of(new MysqlDialect(), new DuckDialect());

    private DialectRegistry() {}

    /** Whether the warehouse is a local file, as the embedded one is, which has no URL. */
    public static boolean isFile(@Nullable Secret url) {
        return url == null || of(url).isFile();
    }

    /** As {@link #open}, for the first writer in a process: only that may convert the embedded file. */
    static WarehouseDatabase openFirst(DatabaseSettings settings) {
        return settings.url() == null ? DuckDatabase.openEmbedded(settings.embeddedFile()) : open(settings, true);
    }

    static WarehouseDatabase open(DatabaseSettings settings, boolean writable) {
        Secret url = settings.url();
        return url == null
                ? DuckDatabase.open(settings.embeddedFile(), writable)
                : of(url).open(url, settings, writable);
    }

    private static WarehouseDialect of(Secret url) {
        List<String> known = new ArrayList<>();
        for (WarehouseDialect dialect : all()) {
            if (dialect.urlPrefixes().stream().anyMatch(url.reveal()::startsWith)) {
                return dialect;
            }
            known.addAll(dialect.urlPrefixes());
        }
        String last = known.remove(known.size() - 1);
        throw new FreshetException(
                Fault.USAGE, "the warehouse URL must start with " + String.join(", ", known) + " or " + last);
    }

    private static List<WarehouseDialect> all() {
        List<WarehouseDialect> dialects = new ArrayList<>(BUILT_IN);
        try {
            ServiceLoader.load(WarehouseDialect.class).forEach(dialects::add);
        } catch (ServiceConfigurationError e) {
            throw new FreshetException(
                    Fault.USAGE, "a dialect on the class path cannot be loaded: " + e.getMessage(), e);
        }
        return dialects;
    }
}
