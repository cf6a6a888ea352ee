package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec.Existing;
import dev.freshet.records.spec.TableSpec.OnRefusal;
import java.util.List;
import java.util.Optional;

/**
 * An entry of {@code tables}. It is part of the logical plan, so data folders store the names of its components.
 *
 * @param key empty if it is to be inferred
 */
public record TableSettings(
        Place place,
        String name,
        PlacedText from,
        List<PlacedText> key,
        String group,
        Existing existing,
        Optional<PlacedText> openEnd,
        OnRefusal onRefusal,
        boolean open) {
    static final Form FORM = Form.keys()
            .required("from", Form.text(), "The source or step that fills the table.")
            .optional("key", Form.names(), "What identifies a row; inferred where rows can change.")
            .optional("group", Form.text(), "The tables of a group change in one transaction.")
            .optional(
                    "existing",
                    Form.choice(Existing.class),
                    "What to do with a table that holds rows Freshet did not write.")
            .optional("open_end", Form.text(), "What marks an open version in place of NULL, such as 9999-12-31.")
            .optional("on_refusal", Form.choice(OnRefusal.class), "What to do with a row that the database refuses.")
            .optional("open", Form.truth(), "Whether any SOAP client may add rows.");

    public TableSettings withKey(List<PlacedText> other) {
        return new TableSettings(place, name, from, other, group, existing, openEnd, onRefusal, open);
    }

    static TableSettings read(Setting.Entry entry) {
        String name = NamingRules.table(entry.key());
        Setting table = entry.value();
        return new TableSettings(
                entry.key().place(),
                name,
                table.get("from").placed(),
                table.find("key").map(TableSettings::readKey).orElse(List.of()),
                table.find("group").map(NamingRules::identifier).orElse(GroupSpec.DEFAULT_NAME),
                table.find("existing")
                        .map(existing -> existing.choice(Existing.class))
                        .orElse(Existing.REFUSE),
                table.find("open_end").map(Setting::placed),
                table.find("on_refusal")
                        .map(refusal -> refusal.choice(OnRefusal.class))
                        .orElse(OnRefusal.HALT),
                table.find("open").map(Setting::truth).orElse(false));
    }

    private static List<PlacedText> readKey(Setting key) {
        if (key.items().isEmpty()) {
            throw key.error("name at least one column, or leave the key out");
        }
        return key.placedItems();
    }
}
