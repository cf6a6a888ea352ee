package dev.freshet.pipeline;

import static dev.freshet.records.Messages.printable;
import static dev.freshet.records.Messages.quote;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds settings from the parser's events, which lets it bound nesting and what aliases expand to as it goes. */
final class YamlReader {
    static final int MAX_DEPTH = 32;
    static final int MAX_VALUES = 500_000;

    private static final Set<String> NULLS = Set.of("", "~", "null");

    private static final Pattern SECRET_KEY = Pattern.compile(
            "(?i)(\\b(password|token|url|secret|webhook|headers|authorization|properties)|[.-](key|config))[\"']?\\s*:");

    private record Anchored(Setting setting, int values) {}

    private final Path file;
    private final String source;
    private final VariableExpander variables;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private int values;

    private YamlReader(Path file, String text, VariableExpander variables) {
        this.file = file;
        this.source = text;
        this.variables = variables;
        this.events =
                new Parse(LoadSettings.builder().build()).parseString(text).iterator();
    }

    static Setting read(Path file, String text, VariableExpander variables) {
        try {
            return new YamlReader(file, text, variables).onlyDocument();
        } catch (MarkedYamlEngineException e) {
            throw quotingError(text, place(file, e.getProblemMark()), "not valid YAML: " + printable(e.getProblem()));
        } catch (YamlEngineException e) {
            throw new Place(file, 1, 1).error("not valid YAML: " + printable(String.valueOf(e.getMessage())));
        }
    }

    private Setting onlyDocument() {
        Setting root = null;
        while (events.hasNext()) {
            if (events.next() instanceof DocumentStartEvent start) {
                if (root != null) {
                    throw place(start).error("a pipeline file holds one document; remove this second one");
                }
                root = node(events.next(), 0, false);
            }
        }
        if (root == null) {
            throw new Place(file, 1, 1).error("the file is empty; a pipeline needs a name, sources and tables");
        }
        return root;
    }

    private Setting node(Event event, int depth, boolean inFlow) {
        Place place = place(event);
        if (event instanceof AliasEvent alias) {
            Anchored anchored = anchors.get(alias.getAlias().getValue());
            if (anchored == null) {
                throw quotingError(
                        source,
                        place,
                        "no anchor " + quote(alias.getAlias().getValue())
                                + " ends before this; put text that starts with * in quotes");
            }
            count(anchored.values(), place);
            return anchored.setting();
        }
        if (depth > MAX_DEPTH) {
            throw place.error("settings nest more than " + MAX_DEPTH + " deep");
        }
        int valuesBefore = values;
        count(1, place);
        Setting setting = new Setting(
                place,
                event instanceof ScalarEvent scalar
                        ? scalar(scalar, inFlow)
                        : collection((CollectionStartEvent) event, depth));
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(setting, values - valuesBefore)));
        return setting;
    }

    private Setting.Content scalar(ScalarEvent event, boolean inFlow) {
        String text = event.getValue();
        if (event.getTag().filter(tag -> tag.startsWith("!")).isPresent()) {
            throw place(event).error("YAML takes a leading ! for a tag; put the value in quotes");
        } else if (event.isPlain() && NULLS.contains(text)) {
            return new Setting.Nothing(text);
        } else if (event.isPlain() && inFlow && text.lastIndexOf('(') > text.lastIndexOf(')')) {
            throw quotingError(
                    source,
                    place(event),
                    "inside {...} or [...] a comma ends the value at " + quote(text)
                            + "; put the whole value in quotes");
        }
        int offset = event.isPlain() ? 0 : 1;
        Place start = place(event);
        Place end = place(file, event.getEndMark());
        boolean linesUp = start.line() == end.line() && end.column() - start.column() == text.length() + 2 * offset;
        return new Setting.Scalar(text, linesUp ? offset : -1, variables);
    }

    private Setting.Content collection(CollectionStartEvent start, int depth) {
        List<Setting> items = new ArrayList<>();
        for (Event next = events.next(); !(next instanceof CollectionEndEvent); next = events.next()) {
            items.add(node(next, depth + 1, start.isFlow()));
        }
        return start instanceof MappingStartEvent ? mapping(items) : new Setting.Sequence(List.copyOf(items));
    }

    private static Setting.Mapping mapping(List<Setting> keysAndValues) {
        List<Setting.Entry> entries = new ArrayList<>();
        Map<String, Place> seen = new HashMap<>();
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            Setting key = keysAndValues.get(i);
            Place earlier = seen.put(key.text(), key.place());
            if (earlier != null) {
                throw key.error(quote(key.text()) + " is already given on line " + earlier.line());
            }
            entries.add(new Setting.Entry(key, keysAndValues.get(i + 1)));
        }
        return new Setting.Mapping(List.copyOf(entries));
    }

    /** An error that quotes the file's text, unless that may be part of a secret. */
    private static PipelineException quotingError(String source, Place place, String message) {
        boolean maySpill = source.lines().skip(place.line() - 1L).limit(1).anyMatch(line -> {
            Matcher key = SECRET_KEY.matcher(line);
            return key.find() && key.end() < place.column() - 1;
        });
        return place.error(
                maySpill ? "not valid YAML; put the value in single quotes, or give it as ${VARIABLE}" : message);
    }

    private void count(int more, Place place) {
        values += more;
        if (values > MAX_VALUES) {
            throw place.error("the file holds more than " + MAX_VALUES + " values, counting what aliases repeat");
        }
    }

    private Place place(Event event) {
        return place(file, event.getStartMark());
    }

    private static Place place(Path file, Optional<Mark> mark) {
        return mark.map(at -> new Place(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(new Place(file, 1, 1));
    }
}
