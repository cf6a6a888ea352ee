package dev.freshet.lazy;

import dev.freshet.lazy.plan.Names;
import dev.freshet.lazy.plan.Query;
import dev.freshet.lazy.plan.Table;
import dev.freshet.lazy.store.Database;
import dev.freshet.lazy.store.Extraction;
import dev.freshet.lazy.store.Listing;
import dev.freshet.lazy.store.Store;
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

/** The way of one query: refresh the metadata, probe it for the records that matter, provide their data, and run. */
final class Answer {
    interface Lister {
        Listing list(boolean again) throws IOException;
    }

    private static final int MAX_ATTEMPTS = 8;
    private static final String LOST_REASON = "Invalid result set";
    private static final Pattern MISTAKE = Pattern.compile("(Parser|Binder|Catalog|Permission|Not implemented) Error");

    private final LazySettings settings;
    private final Database database;
    private final Store store;
    private final Lister lister;
    private final List<Report.Step> log = new ArrayList<>();
    private long stepStartNanos = System.nanoTime();

    Answer(LazySettings settings, Database database, Store store, Lister lister) {
        this.settings = settings;
        this.database = database;
        this.store = store;
        this.lister = lister;
    }

    /** DuckDB's message on one line, less its excerpt of the query. */
    static String reason(SQLException failure) {
        String message = String.valueOf(failure.getMessage()).split("\n\\s*(\n|LINE \\d+:)", 2)[0];
        return Messages.printable(message.replaceFirst("(?s)^.*pending query result\\s+Error: ", "")
                .replace('\n', ' '));
    }

    Report give(String sql, boolean withPlans, Repository.ResultReader reader) throws SQLException, IOException {
        Query query = parse(sql, "the query");
        Map<String, Query> views = new LinkedHashMap<>();
        settings.views().forEach((name, text) -> views.put(name, parse(text, "the view " + Messages.quote(name))));
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Listing listing = lister.list(attempt > 0);
            Store.Changes changes = store.refresh(listing);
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
            Optional<Extraction> provided = store.provide(probes, listing);
            if (provided.isEmpty()) {
                note("met a file that is damaged or has changed, and started again");
                continue;
            }
            try (Extraction extraction = provided.get()) {
                List<Extraction.Touched> touched = extraction.touched();
                note("picked records in " + touched.size() + " files"
                        + (extraction.isStreamed() ? "" : ", and loaded what was missing"));
                Optional<Report.Plans> plans = withPlans ? Optional.of(plans(before, query)) : Optional.empty();
                run(query, extraction, reader);
                note(extraction.isStreamed() ? "ran the query, extracting as it went" : "ran the query");
                return new Report(
                        changes,
                        store.problems(listing),
                        List.copyOf(probes.values()),
                        touched,
                        extraction.isStreamed(),
                        extraction.evicted(),
                        store.cachedBytes(),
                        plans,
                        log);
            }
        }
        throw new IOException("its files kept changing while they were read; try again, or query a copy");
    }

    private Query parse(String sql, String subject) {
        try {
            return Query.parse(database.connection(), sql);
        } catch (SQLException e) {
            throw mistake(subject, e);
        }
    }

    private Map<String, String> probes(Query query, Map<String, Query> definitions, Listing listing)
            throws SQLException {
        Map<String, Table> tables = store.tables();
        Map<String, Query> views = new LinkedHashMap<>();
        String subject = "";
        try {
            for (Map.Entry<String, Query> definition : definitions.entrySet()) {
                subject = "the view " + Messages.quote(definition.getKey());
                Query view = definition.getValue();
                view.check(tables, views);
                database.execute("CREATE OR REPLACE VIEW " + Names.quote(definition.getKey()) + " AS " + view.sql());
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

    private String planBeforeRewrite(Query query) throws SQLException, IOException {
        try (Extraction unused = store.pretendNothingIsKnown()) {
            return planOf(query);
        }
    }

    private Report.Plans plans(String before, Query query) {
        String after = planOf(query);
        return new Report.Plans(settings.eager() ? after : before, after);
    }

    private String planOf(Query query) {
        try {
            return String.join("\n", database.list("EXPLAIN " + query.sql(), row -> row.getString(2)))
                    .stripTrailing();
        } catch (SQLException e) {
            return "there is no plan: " + reason(e);
        }
    }

    private void run(Query query, Extraction extraction, Repository.ResultReader reader)
            throws SQLException, IOException {
        try {
            read(query.sql(), reader);
        } catch (SQLException e) {
            extraction.rethrow();
            SQLException cause = reason(e).endsWith(LOST_REASON) ? findReason(query, e) : e;
            throw MISTAKE.matcher(reason(cause)).lookingAt()
                    ? mistake("the query", cause)
                    : new FreshetException(Fault.INPUT, "the query failed: " + reason(cause), cause);
        }
        // The driver may take a stream that failed for one that ended.
        extraction.rethrow();
    }

    /** When a streamed query fails before its first row the driver loses the reason. This run keeps it. */
    private SQLException findReason(Query query, SQLException lost) {
        try {
            read("EXPLAIN ANALYZE " + query.sql(), plan -> {});
            return lost;
        } catch (SQLException found) {
            return found;
        }
    }

    private void read(String sql, Repository.ResultReader reader) throws SQLException {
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
        log.add(new Report.Step(what, Duration.ofNanos(now - stepStartNanos)));
        stepStartNanos = now;
    }

    private static FreshetException mistake(String subject, SQLException cause) {
        return new FreshetException(Fault.USAGE, "cannot run " + subject + ": " + reason(cause), cause);
    }
}
