package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;

import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import java.util.List;

/**
 * An entry of {@code steps}.
 *
 * @param from the name of its input, or a list of names
 * @param operations its other keys. The front end, which knows the kinds of step, requires just one
 */
public record StepSettings(PlacedText name, Setting from, List<Setting.Entry> operations) {
    static StepSettings read(Setting.Entry entry) {
        String name = NamingRules.identifier(entry.key());
        Setting from = entry.value()
                .find("from")
                .orElseThrow(() -> entry.key()
                        .error("step " + quote(name) + " needs \"from\", naming the source or step that it reads"));
        List<Setting.Entry> operations = entry.value().entries().stream()
                .filter(key -> !key.name().equals("from"))
                .toList();
        return new StepSettings(entry.key().placed(), from, operations);
    }
}
