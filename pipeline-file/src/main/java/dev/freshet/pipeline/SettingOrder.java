package dev.freshet.pipeline;

import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Puts the keys of a setting in the order of a model's, wherever its {@link Form} says that order has no meaning. */
public final class SettingOrder {
    private SettingOrder() {}

    public static Setting like(Setting model, Setting setting, Form form) {
        if (!model.isMapping() || !setting.isMapping()) {
            return setting;
        } else if (form instanceof Forms.Either either) {
            return like(model, setting, either.mapping());
        } else if (form instanceof Keys keys) {
            return reordered(model, setting)
                    .withValues(entry -> like(model.section(entry.name()), entry.value(), keys.formOf(entry.name())));
        } else if (form instanceof Forms.Named named) {
            return (named.ordered() ? setting : reordered(model, setting))
                    .withValues(entry -> like(model.section(entry.name()), entry.value(), named.value()));
        }
        return setting;
    }

    /** The keys that both have trade places. Any other stays where it is. */
    private static Setting reordered(Setting model, Setting setting) {
        Set<String> modelKeys =
                model.entries().stream().map(Setting.Entry::name).collect(Collectors.toSet());
        List<Setting.Entry> entries = setting.entries();
        Iterator<Setting.Entry> shared = model.entries().stream()
                .flatMap(key -> entries.stream().filter(entry -> entry.name().equals(key.name())))
                .iterator();
        return setting.withEntries(entries.stream()
                .map(entry -> modelKeys.contains(entry.name()) ? shared.next() : entry)
                .toList());
    }
}
