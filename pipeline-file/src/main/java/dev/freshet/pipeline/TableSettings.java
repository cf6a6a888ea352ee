package dev.freshet.pipeline;

import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec.Existing;
import dev.freshet.records.spec.TableSpec.OnRefusal;
import java.util.Optional;

/** An entry of {@code tables}. */
public record TableSettings(
        Place place,
        String name,
        Setting from,
        Optional<Setting> key,
        String group,
        Existing existing,
        Optional<Setting> openEnd,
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

    static TableSettings read(Setting.Entry entry) {
        String name = Names.table(entry.key());
        Setting table = entry.value();
        return new TableSettings(
                entry.key().place(),
                name,
                table.get("from"),
                table.find("key"),
                table.find("group").map(Names::identifier).orElse(GroupSpec.DEFAULT_NAME),
                table.find("existing")
                        .map(existing -> existing.choice(Existing.class))
                        .orElse(Existing.REFUSE),
                table.find("open_end"),
                table.find("on_refusal")
                        .map(refusal -> refusal.choice(OnRefusal.class))
                        .orElse(OnRefusal.HALT),
                table.find("open").map(Setting::truth).orElse(false));
    }
}
