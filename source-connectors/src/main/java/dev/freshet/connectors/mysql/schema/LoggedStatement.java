package dev.freshet.connectors.mysql.schema;

import static dev.freshet.records.Messages.quote;

import dev.freshet.connectors.mysql.server.NameCaseRule;
import dev.freshet.connectors.mysql.server.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** SQL from the binlog, understood just far enough to tell what it does to a transaction or a table. */
public final class LoggedStatement {
    /** What a statement does to the transaction that it stands in. */
    public enum Control {
        NONE,
        BEGIN,
        COMMIT,
        ROLLBACK,
        SAVEPOINT,
        ROLLBACK_TO,
        XA_START,
        XA_END,
        XA_COMMIT,
        XA_ROLLBACK
    }

    /** What a statement does to the rows and columns that are followed. */
    public enum Effect {
        NONE,
        TRUNCATES,
        /** The table's definition may change, and the catalog tells whether that matters. */
        ALTERS,
        /** The table is dropped or replaced, or its rows or followed columns change with no event for a row. */
        REWRITES,
        /** It changes rows, and was logged as text in place of them. */
        WRITES
    }

    /**
     * What the event says of the session that ran the statement.
     *
     * @param database the default one
     * @param usedDatabases all that the statement used, through triggers and views too, if the server lists them
     * @param strict whether a value that does not fit its column makes the statement fail
     * @param endedAt in seconds since 1970
     */
    public record Session(String database, Optional<List<String>> usedDatabases, boolean strict, long endedAt) {}

    private static final Set<String> BEFORE_TARGET =
            Set.of("TABLE", "INTO", "IF", "NOT", "EXISTS", "IGNORE", "LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED");
    private static final Set<String> BEFORE_OBJECT =
            Set.of("OR", "REPLACE", "ONLINE", "IGNORE", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR", "LOCAL");

    /** Managed servers and Percona's tools write their own tables here, as statements, all day long. */
    private static final Set<String> TOOL_DATABASES = Set.of("mysql", "percona");

    private final String sql;
    private final SqlTokens tokens;
    private final Session session;
    private final NameCaseRule names;

    public LoggedStatement(String sql, SqlTokens all, Session session, NameCaseRule names) {
        boolean prefixed = all.word(0).equals("SET") && all.word(1).equals("STATEMENT");
        this.sql = sql;
        this.tokens = prefixed ? all.from(all.indexOf("FOR") + 1) : all;
        this.session = session;
        this.names = names;
    }

    Session session() {
        return session;
    }

    public Control control() {
        return switch (tokens.word(0)) {
            case "BEGIN" -> Control.BEGIN;
            case "COMMIT" -> Control.COMMIT;
            case "SAVEPOINT" -> Control.SAVEPOINT;
            case "ROLLBACK" -> tokens.indexOf("TO") < tokens.size() ? Control.ROLLBACK_TO : Control.ROLLBACK;
            case "XA" ->
                switch (tokens.word(1)) {
                    case "START" -> Control.XA_START;
                    case "END" -> Control.XA_END;
                    case "COMMIT" -> Control.XA_COMMIT;
                    case "ROLLBACK" -> Control.XA_ROLLBACK;
                    default -> Control.NONE;
                };
            default -> Control.NONE;
        };
    }

    public String savepoint() {
        return tokens.text(tokens.size() - 1);
    }

    /** The server spells the id of an XA transaction alike in all its statements. */
    public String xid() {
        return tokens.between(2, tokens.indexOf("ONE")).toString();
    }

    public Effect effectOn(SourceTable followed) {
        TableName table = followed.name();
        int object = tokens.skip(1, BEFORE_OBJECT);
        int target = tokens.skip(object, BEFORE_TARGET);
        boolean ofTable = tokens.isAnyOf(object, "TABLE", "TABLES");
        if (tokens.isAnyOf(0, "CREATE", "DROP") && tokens.word(object).equals("INDEX")) {
            return when(isNamed(tokens.indexOf("ON") + 1, table), Effect.ALTERS);
        } else if (tokens.isAnyOf(0, "CREATE", "DROP") && tokens.isAnyOf(object, "DATABASE", "SCHEMA")) {
            return when(
                    (tokens.word(0).equals("DROP") || tokens.word(1).equals("OR"))
                            && names.same(tokens.text(tokens.skip(object + 1, BEFORE_TARGET)), table.database()),
                    Effect.REWRITES);
        }
        return switch (tokens.word(0)) {
            case "TRUNCATE" -> when(isNamed(tokens.word(1).equals("TABLE") ? 2 : 1, table), Effect.TRUNCATES);
            case "ALTER" -> ofTable ? alteration(followed) : Effect.NONE;
            case "CREATE" -> when(ofTable && tokens.word(1).equals("OR") && isNamed(target, table), Effect.REWRITES);
            case "RENAME", "DROP" -> when(ofTable && mentions(table, object + 1, tokens.size()), Effect.REWRITES);
            // A repair may lose rows, but seldom does, and is no reason to stop a source that cannot be copied again.
            case "REPAIR" ->
                when(
                        mentions(table, object + 1, tokens.size()),
                        followed.source().isKeyed() ? Effect.REWRITES : Effect.ALTERS);
            case "OPTIMIZE" -> when(mentions(table, object + 1, tokens.size()), Effect.ALTERS);
            case "INSERT", "REPLACE" -> when(isNamed(target, table), Effect.WRITES);
            case "UPDATE" -> when(mentions(table, 1, tokens.indexOf("SET")), Effect.WRITES);
            case "DELETE" -> when(mentions(table, 1, tokens.indexOf("WHERE")), Effect.WRITES);
            case "LOAD", "WITH" -> when(mentions(table, 1, tokens.size()), Effect.WRITES);
            default -> Effect.NONE;
        };
    }

    /** Whether it was logged in place of rows, which a trigger, a view or a function may have written to the table. */
    public boolean mayWriteIndirectly(TableName table) {
        if (!tokens.isAnyOf(0, "INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "WITH", "SELECT", "DO")) {
            return false;
        }
        int target = tokens.word(0).equals("DELETE") ? tokens.indexOf("FROM") + 1 : tokens.skip(1, BEFORE_TARGET);
        String written = tokens.word(target + 1).equals(".") ? tokens.text(target) : session.database();
        return !TOOL_DATABASES.contains(written)
                && session.usedDatabases()
                        .map(used -> used.stream().anyMatch(database -> names.same(database, table.database())))
                        .orElse(true);
    }

    /** Whether it may add or change a trigger, a view or a function. */
    public boolean mayDefinePrograms() {
        return tokens.isAnyOf(0, "CREATE", "ALTER", "RENAME");
    }

    /** Whether it may take a trigger, a view or a function out of the catalog. */
    public boolean mayRemovePrograms() {
        return (tokens.word(0).equals("DROP") && !tokens.isAnyOf(1, "TEMPORARY", "INDEX", "USER"))
                || (tokens.word(0).equals("CREATE") && tokens.word(1).equals("OR"))
                || (tokens.word(0).equals("ALTER") && tokens.indexOf("VIEW") < tokens.indexOf("AS"));
    }

    /** What it does to the table's columns, in the order of its clauses. */
    public List<ColumnChange> columnChanges(SourceTable table) {
        List<ColumnChange> changes = new ArrayList<>();
        for (SqlTokens clause : isNamed(alteredAt(), table.name()) ? clauses() : List.<SqlTokens>of()) {
            changes.addAll(ColumnChange.of(clause));
            if (clause.word(0).equals("CONVERT") && clause.word(1).equals("TO")) {
                table.columns().stream()
                        .filter(column -> column.kind() == TableColumn.Kind.TEXT)
                        .map(column ->
                                new ColumnChange(column.name(), column.name(), clause.toString(), Optional.empty()))
                        .forEach(changes::add);
            }
        }
        return changes;
    }

    @Override
    public String toString() {
        return quote(sql.strip());
    }

    private Effect alteration(SourceTable table) {
        List<SqlTokens> clauses = clauses();
        if (!isNamed(alteredAt(), table.name())) {
            // Another table can take this one's name, or trade rows with it.
            return when(
                    clauses.stream().anyMatch(LoggedStatement::rewrites)
                            && mentions(table.name(), firstClauseAt(), tokens.size()),
                    Effect.REWRITES);
        }
        boolean rewrites = tokens.indexOf("IGNORE") < alteredAt()
                || clauses.stream().anyMatch(LoggedStatement::rewrites)
                || columnChanges(table).stream().anyMatch(change -> replacesValues(change, table));
        return rewrites ? Effect.REWRITES : Effect.ALTERS;
    }

    private static boolean rewrites(SqlTokens clause) {
        return switch (clause.word(0)) {
            case "DROP", "ADD" ->
                (clause.word(0).equals("DROP") && clause.word(1).equals("PARTITION"))
                        || (clause.word(1).equals("SYSTEM") && clause.word(2).equals("VERSIONING"));
            case "TRUNCATE", "EXCHANGE", "DISCARD", "IMPORT", "UNION" -> true;
            case "CONVERT" -> !clause.word(1).equals("TO");
            case "RENAME" -> !clause.isAnyOf(1, "COLUMN", "INDEX", "KEY");
            case "ENGINE" -> clause.indexOf("BLACKHOLE") < clause.size();
            default -> false;
        };
    }

    private static boolean replacesValues(ColumnChange change, SourceTable table) {
        String column = change.oldName();
        return (table.follows(column) && !column.equalsIgnoreCase(change.newName()))
                || (table.feedsFollowedFormula(column) && change.coversTracks());
    }

    /** Where an {@code ALTER TABLE} names its table; beyond the end for any other statement. */
    private int alteredAt() {
        int object = tokens.skip(1, BEFORE_OBJECT);
        return tokens.word(0).equals("ALTER") && tokens.word(object).equals("TABLE")
                ? tokens.skip(object, BEFORE_TARGET)
                : tokens.size();
    }

    private int firstClauseAt() {
        int at = alteredAt() + (tokens.word(alteredAt() + 1).equals(".") ? 3 : 1);
        return at + (tokens.word(at).equals("WAIT") ? 2 : tokens.word(at).equals("NOWAIT") ? 1 : 0);
    }

    private List<SqlTokens> clauses() {
        return tokens.from(firstClauseAt()).splitAtCommas();
    }

    private boolean mentions(TableName table, int from, int to) {
        return IntStream.range(from, to).anyMatch(at -> !tokens.word(at - 1).equals(".") && isNamed(at, table));
    }

    private boolean isNamed(int at, TableName table) {
        return names.same(
                tokens.word(at + 1).equals(".")
                        ? new TableName(tokens.text(at), tokens.text(at + 2))
                        : new TableName(session.database(), tokens.text(at)),
                table);
    }

    private static Effect when(boolean condition, Effect effect) {
        return condition ? effect : Effect.NONE;
    }
}
