package dev.freshet.engine.logical;

import static java.util.stream.Collectors.toCollection;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.SettingOrder;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A named operation over sources and other steps. Only its inputs and its operation decide its results.
 *
 * @param inputsPlace where the inputs are listed
 * @param place where the operation is written
 * @param algorithm the one that a batch run must use
 * @param written the operation in the user's own words, for {@code freshet explain}
 * @param mergeGroup identical steps are computed once only if they agree in this, which lets stored state stay apart
 */
public record LogicalStep(
        PlacedText name,
        List<PlacedText> inputs,
        Place inputsPlace,
        Operation operation,
        Place place,
        Optional<PlacedText> algorithm,
        String written,
        String mergeGroup) {
    public LogicalStep withOperation(Operation other) {
        return new LogicalStep(name, inputs, inputsPlace, other, place, algorithm, written, mergeGroup);
    }

    public LogicalStep withMergeGroup(String other) {
        return new LogicalStep(name, inputs, inputsPlace, operation, place, algorithm, written, other);
    }

    /** Stored keys follow the order of a match, and a user's own step may store things in the order of its settings. */
    LogicalStep laidOutLike(LogicalStep model, Map<String, Form> customForms) {
        Operation ordered = operation;
        if (operation instanceof Operation.Matching edited && model.operation instanceof Operation.Matching recorded) {
            List<String> order =
                    recorded.match().stream().map(pair -> pair.left().text()).toList();
            ordered = edited.withMatch(edited.match().stream()
                    .sorted(Comparator.comparing(
                            pair -> order.indexOf(pair.left().text())))
                    .collect(toCollection(LinkedHashSet::new)));
        } else if (operation instanceof Operation.Custom edited
                && model.operation instanceof Operation.Custom recorded) {
            Form form = customForms.getOrDefault(edited.kind(), Form.anything());
            ordered = new Operation.Custom(
                    edited.kind(), SettingOrder.like(recorded.settings(), edited.settings(), form));
        }
        return withOperation(ordered).withMergeGroup(model.mergeGroup);
    }
}
