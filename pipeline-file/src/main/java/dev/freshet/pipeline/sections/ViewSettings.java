package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.spec.GroupSpec;
import java.time.Duration;
import java.util.Optional;

/** An entry of {@code views}. */
public record ViewSettings(
        Place place, String name, Setting sql, Duration period, int priority, Optional<Setting> partition) {
    static final Form FORM = Form.keys()
            .required("sql", Form.text(), "A query over tables and other views, in the warehouse's dialect.")
            .optional("period", Form.duration(), "The least time between refreshes.")
            .optional("priority", Form.integer(), "How much its staleness weighs. What it reads inherits this.")
            .optional("partition", Form.text(), "A column of the view; only its values that changed are recomputed.");

    static ViewSettings read(Setting.Entry entry) {
        Setting view = entry.value();
        return new ViewSettings(
                entry.key().place(),
                NamingRules.table(entry.key()),
                view.get("sql"),
                view.find("period").map(Setting::duration).orElse(Duration.ZERO),
                view.find("priority")
                        .map(priority -> priority.integer(0, 1_000_000))
                        .orElse(GroupSpec.DEFAULT_PRIORITY),
                view.find("partition"));
    }
}
