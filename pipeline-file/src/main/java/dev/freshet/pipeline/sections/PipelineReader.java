package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Quotients;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.spec.GroupSpec;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the top level of a pipeline file, and leaves each section to its own type. */
final class PipelineReader {
    private static final Form GROUP = Form.keys()
            .optional("priority", Form.integer(), "Who goes first, highest first, when groups wait for a connection.")
            .optional("every", Form.duration(), "The least time between commits.")
            .optional("max_rows", Form.integer(), "The changes at which a commit is cut.");

    private PipelineReader() {}

    /** The form of the whole file, given that of a step: only the planner knows the kinds of step. */
    static Form form(Form step) {
        return Form.keys()
                .required("name", Form.text(), "Tells this pipeline from others in the same warehouse.")
                .optional(
                        "timezone",
                        Form.textSuchAs("UTC", "Europe/Berlin"),
                        "Where times with no offset are placed; UTC by default.")
                .optional(
                        "quotients",
                        Form.choice(Quotients.class),
                        "Whether / stays exact within an expression, as by default, or is rounded at once.")
                .required("sources", Form.named(SourceSettings.FORM), "Where rows come from.")
                .optional("steps", Form.named(step), "Each reads a source or a step, and does one thing to its rows.")
                .required("tables", Form.named(TableSettings.FORM), "The warehouse's tables.")
                .optional("groups", Form.named(GROUP), "How often the tables of each group commit.")
                .optional("alerts", Form.named(AlertSettings.FORM), "Each posts the new rows of a step to a webhook.")
                .optional("tests", Form.named(TestSettings.FORM), "Given rows and expected tables, for freshet test.")
                .optional("views", Form.named(ViewSettings.FORM), "Tables that the warehouse derives by SQL.")
                .optional("updates", UpdateSettings.FORM, "How commits and views share the warehouse's connections.")
                .optional("warehouse", WarehouseSettings.FORM, "The database; leave it out for the embedded DuckDB.")
                .optional("engine", EngineSettings.FORM, "Tunes the steps, and never changes a result.")
                .optional("log", LogSettings.FORM, "Tunes the staging area's log.")
                .optional("gateway", LiveSource.Kafka.GATEWAY_FORM, "The Kafka topic between senders and a Flink job.")
                .optional("security", SecuritySettings.FORM, "TLS and tokens.");
    }

    static Pipeline read(Setting root) {
        form(Form.anything()).check(root);
        String name = NamingRules.identifier(root.get("name"));
        List<SourceSettings> sources =
                atLeastOne(root, "sources").stream().map(SourceSettings::read).toList();
        List<StepSettings> steps =
                root.section("steps").entries().stream().map(StepSettings::read).toList();
        List<Setting.Entry> tableEntries = atLeastOne(root, "tables");
        List<Setting.Entry> viewEntries = root.section("views").entries();
        NamingRules.requireDistinct(Stream.concat(tableEntries.stream(), viewEntries.stream())
                .map(Setting.Entry::key)
                .toList());
        List<TableSettings> tables =
                tableEntries.stream().map(TableSettings::read).toList();
        return new Pipeline(
                root.place().file(),
                name,
                root.find("timezone").map(Pipeline::zoneOf).orElse(ZoneOffset.UTC),
                root.find("quotients")
                        .map(choice -> choice.choice(Quotients.class))
                        .orElse(Quotients.EXACT),
                sources,
                steps,
                tables,
                groups(root.section("groups"), tables),
                viewEntries.stream().map(ViewSettings::read).toList(),
                UpdateSettings.read(root.section("updates")),
                root.section("tests").entries().stream().map(TestSettings::read).toList(),
                alerts(root.section("alerts")),
                new WarehouseSettings(root.section("warehouse")),
                EngineSettings.read(root.section("engine")),
                LogSettings.read(root.section("log")),
                new SecuritySettings(root.section("security"), sources),
                root.find("gateway").map(LiveSource.Kafka::new));
    }

    private static List<Setting.Entry> atLeastOne(Setting root, String key) {
        List<Setting.Entry> entries = root.get(key).entries();
        if (entries.isEmpty()) {
            throw root.get(key).error(key + " is empty; a pipeline needs at least one");
        }
        return entries;
    }

    private static List<AlertSettings> alerts(Setting section) {
        NamingRules.requireDistinct(
                section.entries().stream().map(Setting.Entry::key).toList());
        return section.entries().stream().map(AlertSettings::new).toList();
    }

    static ZoneId zone(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException e) {
            List<String> known = ZoneId.getAvailableZoneIds().stream().sorted().toList();
            throw new IllegalArgumentException("no time zone " + quote(name) + suggestion(name, known), e);
        }
    }

    static List<GroupSpec> groups(Setting section, List<TableSettings> tables) {
        Map<String, GroupSpec> groups = new LinkedHashMap<>();
        tables.forEach(table -> groups.computeIfAbsent(table.group(), GroupSpec::withDefaults));
        for (Setting.Entry entry : section.entries()) {
            if (!groups.containsKey(entry.name())) {
                throw entry.key()
                        .error("no table says \"group: " + NamingRules.identifier(entry.key()) + "\""
                                + suggestion(entry.name(), groups.keySet()));
            }
            Setting group = entry.value();
            groups.put(
                    entry.name(),
                    new GroupSpec(
                            entry.name(),
                            group.find("priority")
                                    .map(priority -> priority.integer(0, 1_000_000))
                                    .orElse(GroupSpec.DEFAULT_PRIORITY),
                            group.find("every").map(Setting::duration).orElse(Duration.ZERO),
                            group.find("max_rows")
                                    .map(rows -> rows.integer(1, 100_000_000))
                                    .orElse(GroupSpec.DEFAULT_MAX_ROWS)));
        }
        return List.copyOf(groups.values());
    }
}
