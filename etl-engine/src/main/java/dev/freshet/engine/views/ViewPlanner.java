package dev.freshet.engine.views;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.sections.ViewSettings;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Plans each view after those that it reads. */
public final class ViewPlanner {
    /** The limit on a chain of views that read each other, which bounds the recursion of planning. */
    private static final int LONGEST_CHAIN = 200;

    /**
     * A table or a view, as a view that reads it sees it.
     *
     * @param tracked the columns by whose values its changes can be known
     */
    record Input(String name, boolean isView, boolean open, List<Field> tracked, String definition) {}

    /** Views and inputs are found by their names in lower case. */
    private final Map<String, ViewSettings> declared = new LinkedHashMap<>();

    private final Map<String, Input> known = new HashMap<>();
    private final List<String> underway = new ArrayList<>();
    private final List<PlannedView> planned = new ArrayList<>();

    private ViewPlanner() {}

    /** The views, each after all that it reads. */
    public static List<PlannedView> plan(List<ViewSettings> views, List<TableSpec> tables) {
        ViewPlanner planner = new ViewPlanner();
        for (TableSpec table : tables) {
            String definition = table.schema() + " " + table.key();
            planner.known.put(
                    folded(table.name()),
                    new Input(table.name(), false, table.open(), table.schema().fields(), definition));
        }
        views.forEach(view -> planner.declared.put(folded(view.name()), view));
        views.forEach(planner::planned);
        return List.copyOf(planner.planned);
    }

    private Input planned(ViewSettings view) {
        Input done = known.get(folded(view.name()));
        if (done != null) {
            return done;
        }
        ViewQuery query = new ViewQuery(view.sql());
        Map<String, Input> inputs = new TreeMap<>();
        underway.add(view.name());
        for (QueryToken table : query.tables()) {
            if (!table.is("dual") || known.containsKey("dual") || declared.containsKey("dual")) {
                inputs.put(table.folded(), resolve(table, view));
            }
        }
        underway.remove(view.name());
        PlannedView result = specify(view, query, inputs);
        planned.add(result);
        List<Field> tracked = result.spec().partitioning().stream()
                .map(partitioning -> new Field(partitioning.column(), partitioning.type(), true))
                .toList();
        Input input = new Input(view.name(), true, false, tracked, result.spec().definition());
        known.put(folded(view.name()), input);
        return input;
    }

    private static PlannedView specify(ViewSettings view, ViewQuery query, Map<String, Input> inputs) {
        Optional<ViewSpec.Partitioning> partitioning = Optional.empty();
        Optional<String> whyWhole = Optional.empty();
        try {
            if (view.partition().isPresent()) {
                partitioning =
                        Optional.of(new PartitionProof(query, view.partition().get()).prove(inputs));
            }
        } catch (PartitionProof.Unproven e) {
            whyWhole = Optional.ofNullable(e.getMessage());
        }
        StringBuilder meaning = new StringBuilder(query.text());
        partitioning.ifPresent(by -> meaning.append('\0').append(by.column()));
        inputs.values().forEach(input -> meaning.append('\0').append(input.definition()));
        ViewSpec spec = new ViewSpec(
                view.name(),
                query.text(),
                view.period(),
                view.priority(),
                inputs.values().stream().map(Input::name).toList(),
                partitioning,
                query.dependsOnClock() || inputs.values().stream().anyMatch(Input::open),
                Digest.hex(meaning.toString()));
        return new PlannedView(spec, whyWhole);
    }

    private Input resolve(QueryToken name, ViewSettings reader) {
        Input done = known.get(name.folded());
        ViewSettings view = declared.get(name.folded());
        if (done != null) {
            return done;
        } else if (view == null) {
            Set<String> names = new TreeSet<>();
            known.values().forEach(input -> names.add(input.name()));
            declared.values().forEach(other -> names.add(other.name()));
            names.remove(reader.name());
            throw reader.sql()
                    .errorAt(name.index(), "no table or view " + quote(name.text()) + suggestion(name.text(), names));
        } else if (underway.contains(view.name())) {
            List<String> cycle = underway.subList(underway.indexOf(view.name()), underway.size());
            throw reader.sql()
                    .errorAt(
                            name.index(),
                            "these views form a cycle: " + String.join(" reads ", cycle) + " reads " + view.name());
        } else if (underway.size() == LONGEST_CHAIN) {
            throw reader.sql()
                    .errorAt(
                            name.index(),
                            "more than " + LONGEST_CHAIN + " views each read a later one; put views after those they"
                                    + " read");
        }
        return planned(view);
    }

    private static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
