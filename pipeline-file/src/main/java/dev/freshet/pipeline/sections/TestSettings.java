package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.Setting;
import java.util.List;

/**
 * An entry of {@code tests}.
 *
 * @param given in order of arrival: a source's name, and its rows or files
 * @param expected a table's name, and all its rows
 */
public record TestSettings(
        Place place, String name, List<Setting.Entry> given, List<Setting.Entry> expected, int rejects) {
    private static final Form ROW = Form.named(Form.textOrNull());
    private static final Form ARRIVALS = Form.named(Form.listOf(Form.either(ROW, Form.text())));

    static final Form FORM = Form.keys()
            .required(
                    "given",
                    Form.either(ARRIVALS, Form.listOf(ARRIVALS)),
                    "Each source's rows or files, in order. Make it a list to come back to a source.")
            .optional("expect", Form.named(Form.listOf(ROW)), "All the rows of each table, in any order.")
            .optional("rejects", Form.integer(), "How many rows are rejected; none by default.");

    static TestSettings read(Setting.Entry entry) {
        Setting test = entry.value();
        Setting given = test.get("given");
        List<Setting.Entry> expected = test.section("expect").entries();
        if (expected.isEmpty() && test.find("rejects").isEmpty()) {
            throw entry.key().error("this test checks nothing; give it \"expect\" or \"rejects\"");
        }
        return new TestSettings(
                entry.key().place(),
                entry.name(),
                (given.isMapping() ? List.of(given) : given.items())
                        .stream().flatMap(turn -> turn.entries().stream()).toList(),
                expected,
                test.find("rejects")
                        .map(count -> count.integer(0, Integer.MAX_VALUE))
                        .orElse(0));
    }
}
