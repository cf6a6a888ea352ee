package dev.freshet.engine.plan;

import static dev.freshet.records.Messages.printable;
import static java.util.stream.Collectors.joining;

import dev.freshet.engine.step.Shape;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A plan for people to read. */
public final class PlanExplanation {
    /** A node or table: its heading, the nodes it reads, and what was inferred of it. */
    private record Box(String heading, List<PlanNode> inputs, Map<String, String> facts) {}

    private final Plan plan;
    private final List<Box> boxes = new ArrayList<>();

    public PlanExplanation(Plan plan) {
        this.plan = plan;
        OfflinePlan offline = new OfflinePlan(plan);
        plan.nodes().forEach(node -> boxes.add(box(node, offline)));
        plan.tables().forEach(table -> boxes.add(box(table)));
        plan.alerts().forEach(alert -> boxes.add(box(alert)));
    }

    public String text() {
        StringBuilder text = new StringBuilder();
        for (Box box : boxes) {
            text.append(text.isEmpty() ? "" : "\n")
                    .append(printable(box.heading()))
                    .append('\n');
            if (!box.inputs().isEmpty()) {
                text.append(
                        line("from", box.inputs().stream().map(PlanNode::name).collect(joining(", "))));
            }
            box.facts().forEach((name, fact) -> text.append(line(name, fact)));
        }
        plan.views()
                .forEach(view ->
                        text.append('\n').append(printable(view.describe())).append('\n'));
        return text.toString();
    }

    public String mermaid() {
        StringBuilder chart = new StringBuilder("flowchart TD\n");
        for (int i = 0; i < boxes.size(); i++) {
            Box box = boxes.get(i);
            StringBuilder label = new StringBuilder("<b>" + escaped(box.heading()) + "</b>");
            box.facts()
                    .forEach((name, fact) ->
                            label.append("<br/>").append(name).append(": ").append(escaped(fact)));
            boolean table = i >= plan.nodes().size();
            chart.append("  n")
                    .append(i)
                    .append(table ? "[(\"" : "[\"")
                    .append(label)
                    .append(table ? "\")]\n" : "\"]\n");
            for (PlanNode input : box.inputs()) {
                chart.append("  n")
                        .append(plan.nodes().indexOf(input))
                        .append(" --> n")
                        .append(i)
                        .append('\n');
            }
        }
        return chart.toString();
    }

    private static Box box(PlanNode node, OfflinePlan offline) {
        Shape shape = node.shape();
        Map<String, String> facts = new LinkedHashMap<>();
        if (!node.isSource()) {
            facts.put("does", node.kind() + " " + node.description());
        }
        putList(facts, "same as", node.aliases());
        putList(
                facts,
                "columns",
                shape.schema().fields().stream()
                        .filter(field -> node.wanted().contains(field.name()))
                        .map(Field::toString)
                        .toList());
        putList(
                facts,
                "dropped",
                shape.visible().stream()
                        .filter(name -> !node.wanted().contains(name))
                        .toList());
        facts.put(
                "key",
                shape.key().map(PlanExplanation::key).orElse("none")
                        + (shape.changing() ? "; rows change" : "; rows accumulate"));
        facts.put(
                "pacing",
                node.blueprint().pacing().name().toLowerCase(Locale.ROOT).replace('_', ' '));
        facts.put(
                "state",
                node.blueprint()
                        .memory()
                        .map(memory -> memory.description().apply(node.wanted())
                                + (memory.partitionKey().isEmpty()
                                        ? ""
                                        : ", by " + String.join(", ", memory.partitionKey())))
                        .orElse("none"));
        offline.describe(node).ifPresent(choice -> facts.put("offline", choice));
        return new Box(
                (node.isSource() ? "source " : "step ") + node.name(),
                node.inputs().stream().map(PlanNode.Edge::from).toList(),
                facts);
    }

    private static Box box(Plan.Table table) {
        TableSpec spec = table.spec();
        Map<String, String> facts = new LinkedHashMap<>();
        putList(
                facts,
                "columns",
                spec.schema().fields().stream().map(Field::toString).toList());
        facts.put(
                "key",
                switch (spec.writes()) {
                    case APPENDS -> "none; rows accumulate";
                    case UPSERTS -> key(spec.key()) + "; the latest row wins";
                    case CHANGES -> key(spec.key());
                });
        facts.put("group", spec.group());
        return new Box("table " + spec.name(), List.of(table.from()), facts);
    }

    private static Box box(Plan.Alert alert) {
        String columns = String.join(", ", alert.from().shape().visible());
        return new Box("alert " + alert.settings().name(), List.of(alert.from()), Map.of("posts", columns));
    }

    private static void putList(Map<String, String> facts, String name, List<String> items) {
        if (!items.isEmpty()) {
            facts.put(name, String.join(", ", items));
        }
    }

    private static String key(List<String> columns) {
        return columns.isEmpty() ? "one row" : String.join(", ", columns);
    }

    private static String line(String name, String fact) {
        return String.format("  %-8s %s", name, printable(fact)) + "\n";
    }

    /** Mermaid reads labels as HTML and Markdown, so all but plain characters go as entities. */
    private static String escaped(String text) {
        return text.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || " _,.:()=+-/".indexOf(c) >= 0
                        ? Character.toString(c)
                        : "#" + c + ";")
                .collect(joining());
    }
}
