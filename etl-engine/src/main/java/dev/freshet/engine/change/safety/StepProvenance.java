package dev.freshet.engine.change.safety;

import dev.freshet.engine.logical.Fingerprint;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Relayout;
import dev.freshet.records.type.Type;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Where a step's rows and columns come from, as fingerprints of all that decides them, back to the sources. If two
 * plans give the same fingerprint, what was stored under one is valid under the other, whatever the steps are called.
 *
 * @param rows which rows it has, but for rules that apply only from the day they are made
 * @param exactRows the same, telling rows before such a rule from those after it
 * @param values by column
 */
public record StepProvenance(String rows, String exactRows, Map<String, String> values) {
    /** Stands for a column that is NULL in all rows so far. */
    static final String NULL = "null";

    static StepProvenance ofSource(PlanNode source) {
        Map<String, String> values = new HashMap<>();
        source.shape().schema().names().forEach(column -> values.put(column, Fingerprint.of(source.name(), column)));
        return new StepProvenance(source.name(), source.name(), values);
    }

    /** {@code sawExistingRows} says whether the step already had the chance to reject the existing rows. */
    static StepProvenance ofStep(PlanNode node, Function<PlanNode, StepProvenance> known, boolean sawExistingRows) {
        Blueprint blueprint = node.blueprint();
        StepProvenance main = known.apply(node.input(0));
        // State is found by the bytes of its key, so the order of the key's columns counts too.
        List<String> stateKey = blueprint.memory().stream()
                .flatMap(memory -> memory.partitionKey().stream())
                .map(main::value)
                .toList();
        String reads = Fingerprint.of(describe(blueprint.dependencies(Set.of()), node, known, true), stateKey);
        String rule = Fingerprint.of(node.kind(), blueprint.rowRule().orElse(node.operationFingerprint()), reads);
        List<String> inputs = node.inputs().stream()
                .map(edge -> known.apply(edge.from()).rows)
                .toList();
        Map<String, String> values = new HashMap<>();
        for (Blueprint.OutputColumn column : blueprint.columns()) {
            Type type = column.field().type();
            String made = describe(column.needs(), node, known, !column.carried() && !type.isExactNumber());
            String definition = blueprint
                    .definition(column.field().name())
                    .orElse(node.operationFingerprint() + " " + column.field().name());
            boolean isNull = (column.carried() || definition.isEmpty())
                    && column.needs().stream()
                            .allMatch(need -> valueOf(need, node, known).equals(NULL));
            boolean fromMain = column.carried() && column.needs().stream().allMatch(need -> need.port() == 0);
            // What a step adds from its side or its state depends on more than the column that it is made of.
            String context = blueprint.memory().isEmpty()
                    ? ""
                    : reads + inputs.subList(0, node.sideInputs().size());
            values.put(
                    column.field().name(),
                    isNull
                            ? NULL
                            : fromMain
                                    ? valueOf(column.needs().iterator().next(), node, known)
                                    : Fingerprint.of(node.kind(), definition, made, context));
        }
        if (!passesRows(node)) {
            List<String> exact = node.inputs().stream()
                    .map(edge -> known.apply(edge.from()).exactRows)
                    .toList();
            return new StepProvenance(Fingerprint.of(rule, inputs), Fingerprint.of(rule, exact), values);
        } else if (!onlyRejects(node) || !sawExistingRows) {
            return new StepProvenance(main.rows, main.exactRows, values);
        }
        // If rows can be taken back, the step that rejected one must stay, so that it also stops the retraction.
        String rows = node.shape().changing() ? Fingerprint.of(node.name(), main.rows) : main.rows;
        return new StepProvenance(rows, Fingerprint.of(node.name(), main.exactRows), values);
    }

    /** Whether the step has no state and passes on its input's rows, except for those that it rejects. */
    static boolean onlyRejects(PlanNode node) {
        return passesRows(node)
                && node.blueprint().memory().isEmpty()
                && !node.blueprint().ignoresHistory();
    }

    public static boolean passesRows(PlanNode node) {
        return node.blueprint().rowRule().filter(String::isEmpty).isPresent();
    }

    public String value(String column) {
        return values.getOrDefault(column, "");
    }

    /** Rows that no earlier plan had. */
    StepProvenance withOtherRows() {
        return new StepProvenance(Fingerprint.of("other", rows), Fingerprint.of("other", exactRows), values);
    }

    /** Values that no earlier plan had. */
    StepProvenance withOtherValues(Collection<String> columns) {
        return with(columns, column -> Fingerprint.of("other", value(column)));
    }

    StepProvenance with(Collection<String> columns, UnaryOperator<String> valueOf) {
        Map<String, String> changed = new HashMap<>(values);
        columns.forEach(column -> changed.put(column, valueOf.apply(column)));
        return new StepProvenance(rows, exactRows, changed);
    }

    StepProvenance withRowsOf(StepProvenance other) {
        return new StepProvenance(other.rows, other.exactRows, values);
    }

    /** {@code byBytes} where the number of decimal places matters, as in a stored key or in text. */
    private static String describe(
            Set<Blueprint.InputColumn> columns,
            PlanNode node,
            Function<PlanNode, StepProvenance> known,
            boolean byBytes) {
        return columns.stream()
                .map(column -> column.port() + ":" + valueOf(column, node, known)
                        + (byBytes
                                ? Relayout.encoding(node.input(column.port())
                                        .shape()
                                        .schema()
                                        .field(column.name())
                                        .type())
                                : ""))
                .sorted()
                .toList()
                .toString();
    }

    private static String valueOf(
            Blueprint.InputColumn column, PlanNode node, Function<PlanNode, StepProvenance> known) {
        return known.apply(node.input(column.port())).value(column.name());
    }
}
