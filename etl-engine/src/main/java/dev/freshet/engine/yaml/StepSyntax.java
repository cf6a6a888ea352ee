package dev.freshet.engine.yaml;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.engine.logical.Operation.NamedExpression;
import dev.freshet.engine.logical.SqlExpression;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import java.util.List;
import java.util.function.Function;

/**
 * How one kind of step is written. The static methods read the settings that several kinds have.
 *
 * @param meaning what the step does, in a sentence that editors show
 * @param reader takes settings that fit the form
 */
public record StepSyntax(String name, String meaning, Form form, Function<Setting, Operation> reader) {
    static final String ALGORITHM = "algorithm";
    static final String ALGORITHM_MEANING = "Forces the algorithm that batch uses.";

    /** A name that the step gives to a column. */
    static PlacedText newColumn(Setting name) {
        return name.placed().withText(NamingRules.column(name));
    }

    static PlacedText identifier(Setting name) {
        return name.placed().withText(NamingRules.identifier(name));
    }

    static SqlExpression expression(Setting sql) {
        return new SqlExpression(sql.placed());
    }

    /** The names under a key that may be left out. */
    static List<PlacedText> names(Setting settings, String key) {
        return settings.find(key).map(Setting::placedItems).orElse(List.of());
    }

    static List<PlacedText> columns(Setting list) {
        return atLeastOne(list.placedItems(), list, "name at least one column");
    }

    static List<NamedExpression> expressions(Setting mapping, Function<Setting, PlacedText> name) {
        return mapping.entries().stream()
                .map(entry -> new NamedExpression(name.apply(entry.key()), expression(entry.value())))
                .toList();
    }

    /** The entries of a mapping. In a list, each item is paired with itself. */
    static List<NamePair> pairs(
            Setting setting, Function<Setting, PlacedText> left, Function<Setting, PlacedText> right) {
        return setting.isMapping() || setting.isNull()
                ? setting.entries().stream()
                        .map(entry -> new NamePair(left.apply(entry.key()), right.apply(entry.value())))
                        .toList()
                : setting.items().stream()
                        .map(item -> new NamePair(left.apply(item), right.apply(item)))
                        .toList();
    }

    static <T> List<T> atLeastOne(List<T> items, Setting setting, String remedy) {
        if (items.isEmpty()) {
            throw setting.error(remedy);
        }
        return items;
    }
}
