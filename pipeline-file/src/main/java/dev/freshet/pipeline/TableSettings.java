package dev.freshet.pipeline;

import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec.Existing;
import dev.freshet.records.spec.TableSpec.OnRefusal;
import java.util.Locale;
import java.util.Optional;

/** An entry of {@code tables}. */
public record TableSettings(
        Place place,
        String name,
        Setting from,
        Optional<Setting> key,
        String group,
        Existing existing,
        OnRefusal onRefusal,
        boolean open) {
    static TableSettings read(Setting.Entry entry) {
        String name = Names.identifier(entry.key());
        if (name.toLowerCase(Locale.ROOT).startsWith("freshet_")) {
            throw entry.key().error("names that start with freshet_ are kept for Freshet's own tables; choose another");
        }
        Setting table = entry.value().withKeys("from", "key", "group", "existing", "on_refusal", "open");
        return new TableSettings(
                entry.key().place(),
                name,
                table.get("from"),
                table.find("key"),
                table.find("group").map(Names::identifier).orElse(GroupSpec.DEFAULT_NAME),
                table.find("existing")
                        .map(existing -> existing.choice(Existing.class))
                        .orElse(Existing.REFUSE),
                table.find("on_refusal")
                        .map(refusal -> refusal.choice(OnRefusal.class))
                        .orElse(OnRefusal.HALT),
                table.find("open").map(Setting::truth).orElse(false));
    }
}
