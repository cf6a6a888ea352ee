package dev.freshet.connectors.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The settings without which the binlog would not tell every change. */
public final class ServerChecks {
    /** A server that lacks the variable lacks the trouble too. */
    private record Need(String variable, String value) {}

    private static final List<Need> NEEDS = List.of(
            new Need("log_bin", "ON"),
            new Need("binlog_format", "ROW"),
            new Need("binlog_row_image", "FULL"),
            new Need("binlog_row_value_options", ""),
            new Need("binlog_transaction_compression", "OFF"),
            new Need("log_bin_compress", "OFF"));

    private ServerChecks() {}

    /** Names all wrong settings at once, since mending them may take a restart. */
    public static void requireSettings(SourceServer server) {
        Map<String, String> settings = server.named("SHOW GLOBAL VARIABLES");
        List<Need> needs = new ArrayList<>(NEEDS);
        String relogging = settings.containsKey("log_replica_updates") ? "log_replica_updates" : "log_slave_updates";
        if ("OFF".equals(settings.get(relogging)) && isReplica(server, settings)) {
            needs.add(new Need(relogging, "ON"));
        }
        String wrong = needs.stream()
                .filter(need ->
                        !settings.getOrDefault(need.variable(), need.value()).equalsIgnoreCase(need.value()))
                .map(need -> need.variable() + " is " + settings.get(need.variable()) + " and must be "
                        + (need.value().isEmpty() ? "empty" : need.value()))
                .collect(joining(", "));
        if (!wrong.isEmpty()) {
            throw new FreshetException(
                    Fault.INPUT,
                    server.address() + " cannot be followed: " + wrong + "; set that in its configuration");
        }
    }

    /** Whether the server applies changes that were made on another, or is set up to. */
    private static boolean isReplica(SourceServer server, Map<String, String> settings) {
        if ("ON".equals(settings.get("wsrep_on"))) {
            return true;
        }
        String channels = server.isMariaDb()
                ? "SHOW ALL SLAVES STATUS"
                : settings.containsKey("log_replica_updates") ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        try {
            return !server.query(channels).isEmpty();
        } catch (FreshetException e) {
            if (e.fault() != Fault.INPUT) {
                throw e;
            }
        }
        // MariaDB wants SLAVE MONITOR for that. Anyone may see whether a channel runs, or has a heartbeat set.
        Map<String, String> status = server.named("SHOW GLOBAL STATUS LIKE 'slave%'");
        return "ON".equals(settings.get("read_only"))
                || Stream.of("slaves_running", "slave_heartbeat_period")
                        .anyMatch(name -> status.getOrDefault(name, "").matches(".*[1-9].*"));
    }

    public static void requireLogged(SourceServer server, TableName table) {
        List<String> status = server.binlogStatus();
        List<String> only = List.of(status.get(2).split(",", -1));
        List<String> ignored = List.of(status.get(3).split(",", -1));
        if (status.get(2).isEmpty() ? ignored.contains(table.database()) : !only.contains(table.database())) {
            throw new FreshetException(
                    Fault.INPUT,
                    server.address() + " leaves " + table
                            + " out of its binlog; change binlog_do_db or binlog_ignore_db");
        }
    }

    /** InnoDB logs nothing of what a foreign key does to a child's rows. */
    public static List<String> unloggedChanges(SourceServer server, TableName table) {
        return server
                .query(
                        "SELECT constraint_name FROM information_schema.referential_constraints"
                                + " WHERE constraint_schema = ? AND table_name = ? AND (delete_rule IN"
                                + " ('CASCADE', 'SET NULL') OR update_rule IN ('CASCADE', 'SET NULL'))",
                        table.database(),
                        table.table())
                .stream()
                .map(key -> table + ": what foreign key " + key.get(0) + " cascades is not in the binlog, and will be"
                        + " MISSING; let the application or a trigger make those changes")
                .toList();
    }
}
