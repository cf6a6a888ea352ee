package dev.freshet.lazy;

import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.lazy.plan.LazyTable;
import dev.freshet.lazy.plan.ParsedQuery;
import dev.freshet.lazy.store.FileListing;
import dev.freshet.lazy.store.LazyStore;
import dev.freshet.lazy.store.QueryData;
import dev.freshet.lazy.store.StoreDatabase;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Runs one query: it refreshes the metadata, probes it for the records that matter, loads their data, and runs the SQL.
 */
final class QueryExecution {
    interface Lister {
        FileListing list(boolean again) throws IOException;
    }

    private static final int MAX_ATTEMPTS = 8;
    private static final String LOST_REASON = "Invalid result set";
    private static final Pattern MISTAKE = Pattern.compile("(Parser|Binder|Catalog|Permission|Not implemented) Error");

    private final LazySettings settings;
    private final StoreDatabase database;
    private final LazyStore store;
    private final Lister lister;
    private final List<QueryReport.Step> log = new ArrayList<>();
    private long stepStartNanos = System.nanoTime();

    QueryExecution(LazySettings settings, StoreDatabase database, LazyStore store, Lister lister) {
        this.settings = settings;
        this.database = database;
        this.store = store;
        this.lister = lister;
    }

    /** DuckDB's message on one line, without its excerpt of the query. */
    static String reason(SQLException failure) {
        String message = String.valueOf(failure.getMessage()).split("\n\\s*(\n|LINE \\d+:)", 2)[0];
        return Messages.printable(message.replaceFirst("(?s)^.*pending query result\\s+Error: ", "")
                .replace('\n', ' '));
    }

    QueryReport execute(String sql, boolean withPlans, LazyRepository.ResultReader reader)
            throws SQLException, IOException {
        ParsedQuery query = parse(sql, "the query");
        Map<String, ParsedQuery> views = new LinkedHashMap<>();
        settings.views().forEach((name, text) -> views.put(name, parse(text, "the view " + Messages.quote(name))));
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            FileListing listing = lister.list(attempt > 0);
            LazyStore.Changes changes = store.refresh(listing);
            note("checked " + changes.files() + " files: " + changes.added() + " new, " + changes.changed()
                    + " changed, " + changes.removed() + " removed");
            int typed = store.findColumns(
                    format -> settings.eager()
                            || query.mayNameDataOf(format)
                            || views.values().stream().anyMatch(view -> view.mayNameDataOf(format)),
                    listing);
            if (typed > 0) {
                note("read " + typed + " files for their columns and types");
            }
            Map<String, String> probes = probes(query, views, listing);
            String before = withPlans && !settings.eager() ? planBeforeRewrite(query) : "";
            note("planned the query");
            Optional<QueryData> provided = store.provide(probes, listing);
            if (provided.isEmpty()) {
                note("met a file that is damaged or has changed, and started again");
                continue;
            }
            try (QueryData queryData = provided.get()) {
                List<QueryData.Touched> touched = queryData.touched();
                note("picked records in " + touched.size() + " files"
                        + (queryData.isStreamed() ? "" : ", and loaded what was missing"));
                Optional<QueryReport.Plans> plans = withPlans ? Optional.of(plans(before, query)) : Optional.empty();
                run(query, queryData, reader);
                note(queryData.isStreamed() ? "ran the query, extracting as it went" : "ran the query");
                return new QueryReport(
                        changes,
                        store.problems(listing),
                        List.copyOf(probes.values()),
                        touched,
                        queryData.isStreamed(),
                        queryData.evicted(),
                        store.cachedBytes(),
                        plans,
                        log);
            }
        }
        throw new IOException("its files kept changing while they were read; try again, or query a copy");
    }

    private ParsedQuery parse(String sql, String subject) {
        try {
            return ParsedQuery.parse(database.connection(), sql);
        } catch (SQLException e) {
            throw mistake(subject, e);
        }
    }

    private Map<String, String> probes(ParsedQuery query, Map<String, ParsedQuery> definitions, FileListing listing)
            throws SQLException {
        Map<String, LazyTable> tables = store.tables();
        Map<String, ParsedQuery> views = new LinkedHashMap<>();
        String subject = "";
        try {
            for (Map.Entry<String, ParsedQuery> definition : definitions.entrySet()) {
                subject = "the view " + Messages.quote(definition.getKey());
                ParsedQuery view = definition.getValue();
                view.check(tables, views);
                database.execute(
                        "CREATE OR REPLACE VIEW " + DuckNames.quote(definition.getKey()) + " AS " + view.sql());
                views.put(definition.getKey(), view);
            }
            subject = "the query";
            query.check(tables, views);
        } catch (SQLException e) {
            // The table or column that is missing may be that of a file which was left out.
            List<String> problems = store.problems(listing);
            String hint = problems.isEmpty() ? "" : " (left out " + Messages.printable(problems.get(0)) + ")";
            throw new FreshetException(Fault.USAGE, mistake(subject, e).getMessage() + hint, e);
        }
        return settings.eager() ? store.probesForAll() : query.probes(tables, views);
    }

    private String planBeforeRewrite(ParsedQuery query) throws SQLException, IOException {
        try (QueryData unused = store.provideUnprunedPlan()) {
            return planOf(query);
        }
    }

    private QueryReport.Plans plans(String before, ParsedQuery query) {
        String after = planOf(query);
        return new QueryReport.Plans(settings.eager() ? after : before, after);
    }

    private String planOf(ParsedQuery query) {
        try {
            return String.join("\n", database.list("EXPLAIN " + query.sql(), row -> row.getString(2)))
                    .stripTrailing();
        } catch (SQLException e) {
            return "there is no plan: " + reason(e);
        }
    }

    private void run(ParsedQuery query, QueryData queryData, LazyRepository.ResultReader reader)
            throws SQLException, IOException {
        try {
            read(query.sql(), reader);
        } catch (SQLException e) {
            queryData.rethrow();
            SQLException cause = reason(e).endsWith(LOST_REASON) ? findReason(query, e) : e;
            throw MISTAKE.matcher(reason(cause)).lookingAt()
                    ? mistake("the query", cause)
                    : new FreshetException(Fault.INPUT, "the query failed: " + reason(cause), cause);
        }
        // The driver may take a stream that failed for one that ended.
        queryData.rethrow();
    }

    /** When a streamed query fails before its first row the driver loses the reason. This run keeps it. */
    private SQLException findReason(ParsedQuery query, SQLException lost) {
        try {
            read("EXPLAIN ANALYZE " + query.sql(), plan -> {});
            return lost;
        } catch (SQLException found) {
            return found;
        }
    }

    private void read(String sql, LazyRepository.ResultReader reader) throws SQLException {
        try (Connection reading = database.anotherConnection();
                Statement statement = reading.createStatement()) {
            statement.execute("BEGIN TRANSACTION READ ONLY");
            try (ResultSet rows = statement.executeQuery(sql)) {
                reader.read(rows);
            }
        }
    }

    private void note(String what) {
        long now = System.nanoTime();
        log.add(new QueryReport.Step(what, Duration.ofNanos(now - stepStartNanos)));
        stepStartNanos = now;
    }

    private static FreshetException mistake(String subject, SQLException cause) {
        return new FreshetException(Fault.USAGE, "cannot run " + subject + ": " + reason(cause), cause);
    }
}
