package dev.freshet.connectors.mysql.binlog;

import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Tells whether a statement that was logged in place of its rows may have written a table that it does not name, through
 * a trigger, a view or a function. Only a user who sees all of those can rule that out.
 */
public final class IndirectWrites {
    private static final Pattern SEES_PROGRAMS =
            Pattern.compile("GRANT (ALL PRIVILEGES|SELECT, .*SHOW VIEW.*, TRIGGER.*) ON \\*\\.\\* .*");
    private static final List<String> PROGRAMS = List.of(
            "SELECT action_statement FROM information_schema.triggers WHERE trigger_schema <> 'sys'",
            "SELECT view_definition FROM information_schema.views WHERE table_schema NOT IN ('sys', 'mysql')",
            "SELECT routine_definition FROM information_schema.routines WHERE routine_schema NOT IN ('sys', 'mysql')");

    private final SourceServer server;
    private final DdlLookahead lookahead;
    private final Set<TableName> outOfReach = new HashSet<>();

    public IndirectWrites(SourceServer server, DdlLookahead lookahead) {
        this.server = server;
        this.lookahead = lookahead;
    }

    /** Call it for every statement that the reader comes to. */
    public void note(LoggedStatement statement) {
        if (statement.mayDefinePrograms()) {
            outOfReach.clear();
        }
    }

    public boolean mayChange(TableName table, LoggedStatement statement, BinlogPosition at)
            throws InterruptedException {
        if (!statement.mayWriteIndirectly(table) || outOfReach.contains(table)) {
            return false;
        } else if (!seesPrograms() || isNamedInProgram(table) || lookahead.findsRemovedPrograms(at, server.head())) {
            return true;
        }
        outOfReach.add(table);
        return false;
    }

    private boolean seesPrograms() {
        return server.query("SHOW GRANTS").stream()
                .anyMatch(grant -> SEES_PROGRAMS.matcher(grant.get(0)).matches());
    }

    private boolean isNamedInProgram(TableName table) {
        Pattern name = Pattern.compile(
                "(?<![\\w$])" + Pattern.quote(table.table().replace("`", "``")) + "(?![\\w$])",
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        return PROGRAMS.stream()
                .flatMap(query -> server.query(query).stream())
                .anyMatch(program -> name.matcher(program.get(0)).find());
    }
}
