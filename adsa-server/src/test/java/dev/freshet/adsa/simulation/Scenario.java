package dev.freshet.adsa.simulation;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.EngineSettings;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.load.LoadSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The pipeline and the settings that a seed picks. {@link Model} says what the pipeline's tables should hold. */
final class Scenario {
    static final String LOG_ID = "simulated";

    private static final String SOURCES_AND_STEPS = """
            name: shop
            sources:
              sales:
                columns: {id: text not null, customer_id: bigint, item: text, amount: bigint, note: text}
              customers:
                key: [id]
                columns: {id: bigint not null, tier: text, credit: bigint, version: text}
            steps:
              sold: {from: sales, %s}
              members: {from: customers, %s}
              numbered: {from: sold, %s}
              by_item: {from: numbered, aggregate: {by: [item], values: {total: sum(amount), sales: count(*)}}}
              by_tier: {from: members, aggregate: {by: [tier], values: {least: min(credit), members: count(*)}}}
              joined: {from: sold, join: {with: members, match: {customer_id: id}, kind: %s}}
              revenue: {from: joined, aggregate: {by: [tier], values: {total: sum(amount), sales: count(*)}}}
              tiered: {from: joined, select: [id, tier]}
            """;
    private static final List<String> TABLES = List.of(
            "item_total: {from: by_item",
            "customer: {from: members",
            "tier_total: {from: by_tier",
            "tier_revenue: {from: revenue",
            "sale_tier: {from: tiered, key: [id]");

    final boolean checksRows;
    final boolean numbersItems;
    final boolean keepsUnmatchedSales;
    final int senders;
    final int blockRows;
    final long spoolBytes;
    final long logBytes;
    final Plan plan;
    private final long loaderBytes;
    private final String yaml;

    Scenario(Chance chance) {
        checksRows = !chance.oneIn(3);
        numbersItems = !chance.oneIn(3);
        keepsUnmatchedSales = chance.oneIn(2);
        senders = 1 + chance.below(4);
        blockRows = chance.pick(1, 2, 5, History.MOST_ROWS_IN_TRANSACTION);
        spoolBytes = chance.pick(1 << 10, 16 << 10, 1 << 20);
        logBytes = chance.pick(12 << 10, 12 << 10, 48 << 10, 2 << 20);
        loaderBytes = chance.pick(4 << 10, 32 << 10, 64 << 20);
        yaml = steps() + tablesAndGroups(chance) + tuning(chance);
        plan = Plan.of(Pipeline.parse(Path.of("shop.yaml"), yaml, Map.of()));
    }

    /** Any transaction fits the log, and in a large log some blocks outgrow a connection's standing credit. */
    int longestNote() {
        return (int) (logBytes / (2 * History.MOST_ROWS_IN_TRANSACTION));
    }

    List<String> groups() {
        return plan.pipeline().groups().stream().map(GroupSpec::name).toList();
    }

    List<TableSpec> tablesOf(String group) {
        return plan.tableSpecs().stream()
                .filter(table -> table.group().equals(group))
                .toList();
    }

    List<LoadSettings> loaders(Path scratch) {
        return plan.pipeline().groups().stream()
                .map(group -> LoadSettings.of(plan.pipeline().name(), LOG_ID, group, tablesOf(group.name()), scratch)
                        .withMemory(loaderBytes))
                .toList();
    }

    DatabaseSettings warehouse(Path folder) {
        Path file = folder.resolve("warehouse.duckdb");
        return new DatabaseSettings(null, null, null, file, plan.pipeline().name(), plan.tableSpecs(), List.of(), 1);
    }

    @Override
    public String toString() {
        return yaml + "# senders: " + senders + ", rows in a block: " + blockRows + "; bytes of spool: " + spoolBytes
                + ", of log: " + logBytes + ", of each loader: " + loaderBytes;
    }

    private String steps() {
        return SOURCES_AND_STEPS.formatted(
                checksRows ? "check: {positive: amount > 0}" : "filter: amount > 0",
                checksRows ? "check: {positive: credit > 0}" : "filter: credit > 0",
                numbersItems ? "surrogate_key: {column: item_number, of: [item]}" : "derive: {item_number: 0}",
                keepsUnmatchedSales ? "left" : "inner");
    }

    private static String tablesAndGroups(Chance chance) {
        int mostGroups = chance.pick(1, 2, 3);
        Set<Integer> groups = new TreeSet<>(List.of(0));
        StringBuilder text = new StringBuilder("tables:\n  sale: {from: numbered, group: g0}\n");
        for (String table : TABLES) {
            if (!chance.oneIn(3)) {
                int group = chance.below(mostGroups);
                groups.add(group);
                text.append("  " + table + ", group: g" + group + "}\n");
            }
        }
        text.append("groups:\n");
        for (int group : groups) {
            String every = chance.pick("", "", ", every: 20ms", ", every: 500ms");
            text.append("  g" + group + ": {max_rows: " + chance.pick(1, 10, 50, 100_000) + every + "}\n");
        }
        return text.toString();
    }

    private static String tuning(Chance chance) {
        return "engine: {policy: " + chance.pick(EngineSettings.Policy.values())
                + ", pack_size: " + chance.pick(1, 3, 4_096)
                + ", time_slot: " + chance.pick("1ms", "5ms")
                + ", memory: " + chance.pick("1KiB", "16KiB", "16MiB")
                + "}\nlog: {checkpoint_every: " + chance.pick("10ms", "200ms", "30s") + "}\n";
    }
}
