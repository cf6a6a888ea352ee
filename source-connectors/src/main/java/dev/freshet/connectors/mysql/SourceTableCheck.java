package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.ServerChecks;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;

/** Finds all that is wrong with a source's server and table, where the agent's start stops at the first fault. */
public final class SourceTableCheck {
    private SourceTableCheck() {}

    /** The same fault may be there more than once. */
    public static List<FreshetException> faults(LiveSource.MySql settings, SourceSpec source) {
        List<FreshetException> faults = new ArrayList<>();
        ServerAddress address = ServerAddress.of(settings);
        TableName table = MySqlConnector.tableName(settings, source, address);
        try (SourceServer server = SourceServer.connect(address)) {
            attempt(() -> ServerChecks.requireSettings(server), faults);
            if (!attempt(() -> SourceTable.describe(server, table, source), faults)) {
                source.schema().fields().stream()
                        .map(column -> new SourceSpec(source.name(), Schema.of(column), List.of()))
                        .forEach(oneColumn -> attempt(() -> SourceTable.describe(server, table, oneColumn), faults));
            }
        } catch (FreshetException e) {
            faults.add(e);
        }
        return faults;
    }

    private static boolean attempt(Runnable check, List<FreshetException> faults) {
        try {
            check.run();
            return true;
        } catch (FreshetException e) {
            faults.add(e);
            return false;
        }
    }
}
