package dev.freshet.lazy;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.store.FileListing;
import dev.freshet.lazy.store.LazyStore;
import dev.freshet.lazy.store.StoreDatabase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.Resources;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A folder of files that answers SQL, one query at a time. Each query sees the files as they are when it starts. */
public final class LazyRepository implements AutoCloseable {
    /** Takes a query's rows as they come. */
    public interface ResultReader {
        void read(ResultSet rows) throws SQLException;
    }

    private final LazySettings settings;
    private final Path root;
    private final Path folder;
    private final Resources resources;
    private @Nullable StoreDatabase database;
    private @Nullable LazyStore store;

    private LazyRepository(LazySettings settings, Path root, Resources resources) {
        this.settings = settings;
        this.root = root;
        this.resources = resources;
        try {
            folder = StoreFolder.claim(settings.dataFolder(), root, settings.eager(), resources);
        } catch (IOException e) {
            throw unusable(Messages.reason(e), e);
        }
    }

    /** Loads DuckDB ahead of the first query. Any thread may call it. */
    public static void loadEngine() {
        StoreDatabase.loadDriver();
    }

    /** Opens a repository without reading any of its files. */
    public static LazyRepository open(LazySettings settings) {
        Path root;
        try {
            root = settings.root().toRealPath();
        } catch (IOException e) {
            throw new FreshetException(Fault.USAGE, settings.root() + ": " + Messages.reason(e), e);
        }
        if (!Files.isDirectory(root)) {
            throw new FreshetException(Fault.USAGE, settings.root() + " is a file; name the folder that holds it");
        }
        if (settings.dataFolder()
                .toAbsolutePath()
                .normalize()
                .equals(settings.root().toAbsolutePath().normalize())) {
            throw new FreshetException(
                    Fault.USAGE, "the data folder cannot be the repository itself; choose another --data-dir");
        }
        return Resources.open(resources -> new LazyRepository(settings, root, resources));
    }

    /** Plans take time to make, so the report has them only if asked. */
    public synchronized QueryReport query(String sql, boolean withPlans, ResultReader reader) {
        // The files are listed while DuckDB starts.
        FutureTask<FileListing> early = new FutureTask<>(this::list);
        new Thread(early, "freshet-listing").start();
        LazyStore used = store;
        // What a failure leaves in memory may differ from what was committed.
        store = null;
        try {
            if (used == null) {
                used = new LazyStore(
                        database(), settings.formats(), settings.eager() ? Long.MAX_VALUE : settings.cacheBytes());
            }
            QueryExecution.Lister lister = again -> again ? list() : await(early);
            QueryReport report = new QueryExecution(settings, database(), used, lister).execute(sql, withPlans, reader);
            store = used;
            return report;
        } catch (IOException e) {
            throw new FreshetException(Fault.INPUT, settings.root() + ": " + Messages.reason(e), e);
        } catch (SQLException e) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "cannot use the store: " + QueryExecution.reason(e) + "; if the disk has room, delete " + folder
                            + ", which is only a cache",
                    e);
        }
    }

    /** What the cache held after the last query that succeeded. */
    public synchronized List<LazyStore.Cached> cached() {
        return store == null ? List.of() : store.cached();
    }

    @Override
    public synchronized void close() {
        resources.close();
    }

    private StoreDatabase database() {
        if (database == null) {
            String reading =
                    root + settings.formats().stream().map(Format::settings).collect(Collectors.joining());
            try {
                database = resources.add(
                        StoreDatabase.open(folder.resolve("store.duckdb"), reading, settings.memoryBytes()));
            } catch (IOException e) {
                throw unusable(Messages.reason(e), e);
            } catch (SQLException e) {
                throw unusable(QueryExecution.reason(e), e);
            }
        }
        return database;
    }

    private static FileListing await(FutureTask<FileListing> listing) throws IOException {
        try {
            return listing.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the query was stopped");
        }
    }

    private FileListing list() throws IOException {
        List<Path> ignored = new ArrayList<>(List.of(settings.dataFolder().toRealPath()));
        for (Format format : settings.formats()) {
            for (Path file : format.ownFiles()) {
                ignored.add(file.toRealPath());
            }
        }
        return FileListing.of(root, ignored);
    }

    private FreshetException unusable(String reason, Exception cause) {
        return new FreshetException(
                Fault.ENVIRONMENT,
                "cannot use " + settings.dataFolder() + " as the data folder: " + reason
                        + "; choose another with --data-dir",
                cause);
    }
}
