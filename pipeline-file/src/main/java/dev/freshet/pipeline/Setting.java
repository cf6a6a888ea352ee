package dev.freshet.pipeline;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;
import static java.util.stream.Collectors.joining;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A value in the pipeline file. Each accessor reads it as one sort of thing, or throws a {@link PipelineException}
 * that points at it. Variables are filled in on reading, so one that a command does not need may be unset.
 */
public final class Setting {
    /** A key of a mapping and its value. */
    public record Entry(Setting key, Setting value) {
        public String name() {
            return key.text();
        }
    }

    sealed interface Content {}

    /** The offset is the width of the opening quote, or negative where text and file do not line up. */
    record Scalar(String text, int offset, VariableExpander variables) implements Content {}

    record Sequence(List<Setting> items) implements Content {}

    record Mapping(List<Entry> entries) implements Content {}

    /** YAML has several spellings for it, such as NULL, ~ and none at all. */
    record Nothing(String spelling) implements Content {}

    private final Place place;
    private final Content content;

    Setting(Place place, Content content) {
        this.place = place;
        this.content = content;
    }

    /** A single value. */
    public static Setting of(PlacedText value) {
        return new Setting(value.place(), new Scalar(value.text(), value.textOffset(), VariableExpander.NONE));
    }

    /** Reads a file's YAML, whose variables come from the environment. */
    public static Setting ofFile(Path file, String yaml, Map<String, String> environment) {
        return YamlReader.read(file, yaml, new VariableExpander(environment));
    }

    /** Reads what {@link #literal()} wrote, as if it were the file's text. */
    public static Setting ofLiteral(Path file, String yaml) {
        return YamlReader.read(file, yaml, VariableExpander.NONE);
    }

    public Place place() {
        return place;
    }

    public PipelineException error(String message) {
        return place.error(message);
    }

    /** An error that points into this setting's text, as at a word of an expression. */
    public PipelineException errorAt(int index, String message) {
        return content instanceof Scalar ? placed().errorAt(index, message) : error(message);
    }

    public boolean isMapping() {
        return content instanceof Mapping;
    }

    /** Whether it is written as {@code null}, as {@code ~} or not at all. */
    public boolean isNull() {
        return content instanceof Nothing;
    }

    /** Whether every variable in it, at any depth, is set or has a default. */
    public boolean isKnown() {
        if (content instanceof Sequence sequence) {
            return sequence.items().stream().allMatch(Setting::isKnown);
        } else if (content instanceof Mapping mapping) {
            return mapping.entries().stream()
                    .allMatch(entry -> entry.key().isKnown() && entry.value().isKnown());
        }
        return !(content instanceof Scalar scalar) || scalar.variables().canFill(scalar.text());
    }

    public String text() {
        if (content instanceof Scalar scalar) {
            return scalar.variables().fill(scalar.text(), place);
        }
        throw expected("a value");
    }

    /** The text and its place. */
    public PlacedText placed() {
        String text = text();
        return new PlacedText(
                text, place, content instanceof Scalar scalar && scalar.text().equals(text) ? scalar.offset() : -1);
    }

    public List<PlacedText> placedItems() {
        return items().stream().map(Setting::placed).toList();
    }

    /** The text, also where YAML takes it for no value. */
    public String spelling() {
        return content instanceof Nothing nothing ? nothing.spelling() : text();
    }

    /** The text as the parser reads it. What an {@link IllegalArgumentException} says becomes the error. */
    public <T> T parse(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw error(String.valueOf(e.getMessage()));
        }
    }

    public int integer(int least, int most) {
        String digits = text().replace("_", "");
        if (!digits.matches("-?[0-9]{1,18}") || Long.parseLong(digits) < least || Long.parseLong(digits) > most) {
            throw error(quote(text()) + " is not a whole number from " + least + " to " + most);
        }
        return Integer.parseInt(digits);
    }

    public boolean truth() {
        return switch (text().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw error(quote(text()) + " is neither true nor false");
        };
    }

    public Duration duration() {
        return parse(Units::duration);
    }

    /** A size in bytes. */
    public long size(long leastBytes) {
        long bytes = parse(Units::size);
        if (bytes < leastBytes) {
            throw error(text() + " is too small; the least is " + Units.formatSize(leastBytes));
        }
        return bytes;
    }

    /** A path, relative to the pipeline file. */
    public Path path() {
        try {
            return place.file().resolveSibling(text());
        } catch (InvalidPathException e) {
            throw error(quote(text()) + " is not a path");
        }
    }

    /** A constant of the enum, spelled in lower case with hyphens. */
    public <E extends Enum<E>> E choice(Class<E> choices) {
        return parse(text -> choice(choices, text));
    }

    /** The items of a list. A lone value counts as a list of one. */
    public List<Setting> items() {
        if (content instanceof Sequence sequence) {
            return sequence.items();
        } else if (content instanceof Scalar) {
            return List.of(this);
        }
        throw expected("a list, such as [a, b]");
    }

    /** The entries of a mapping whose keys are names that the user chose. */
    public List<Entry> entries() {
        if (content instanceof Mapping mapping) {
            return mapping.entries();
        } else if (content instanceof Nothing) {
            return List.of();
        }
        throw expected("a mapping, such as {name: value}");
    }

    /** This mapping, once it is known to have no other keys than these: for steps that declare no {@link Form}. */
    public Setting withKeys(String... known) {
        List<String> names = List.of(known);
        for (Entry entry : entries()) {
            if (!names.contains(entry.name())) {
                throw entry.key().error("unknown key " + quote(entry.name()) + suggestion(entry.name(), names));
            }
        }
        return this;
    }

    /** As {@link #withKeys}, but it does not quote what may be a secret that a comma or a missing space made a key of. */
    Setting withKeysBesideSecrets(String... known) {
        for (Entry entry : entries()) {
            boolean looksLikeKey =
                    !(entry.value().content instanceof Nothing) && entry.name().matches("[\\w-]+");
            if (!looksLikeKey && !List.of(known).contains(entry.name())) {
                throw entry.key()
                        .error("unknown key; put a space after each colon, and a value with a comma in quotes");
            }
        }
        return withKeys(known);
    }

    public Optional<Setting> find(String key) {
        return entries().stream()
                .filter(entry -> entry.name().equals(key))
                .map(Entry::value)
                .findAny();
    }

    public Setting get(String key) {
        return find(key).orElseThrow(() -> error("the key " + quote(key) + " is missing here"));
    }

    /** The mapping under a key, which counts as empty where it is left out. */
    public Setting section(String key) {
        return find(key).orElse(new Setting(place, new Nothing("")));
    }

    /** One line of YAML, the same however the file is laid out. */
    @Override
    public String toString() {
        if (content instanceof Sequence sequence) {
            return sequence.items().stream().map(Setting::toString).collect(joining(", ", "[", "]"));
        } else if (content instanceof Mapping mapping) {
            return mapping.entries().stream()
                    .map(entry -> entry.key() + ": " + entry.value())
                    .collect(joining(", ", "{", "}"));
        } else if (content instanceof Scalar) {
            String text = text();
            return text.matches("(?s)|.*(?:[,\\[\\]{}']|: ).*") ? "'" + text.replace("'", "''") + "'" : text;
        }
        return "null";
    }

    /** YAML that reads back as this setting, with its variables filled in. */
    public String literal() {
        if (content instanceof Sequence sequence) {
            return sequence.items().stream().map(item -> item.literal()).collect(joining(", ", "[", "]"));
        } else if (content instanceof Mapping mapping) {
            return mapping.entries().stream()
                    .map(entry -> entry.key().literal() + ": " + entry.value().literal())
                    .collect(joining(", ", "{", "}"));
        }
        return content instanceof Scalar ? literal(text()) : "null";
    }

    /** The text in double quotes, in plain ASCII. */
    public static String literal(String text) {
        return text.codePoints()
                .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? String.format(Locale.ROOT, "\\U%08x", c)
                        : Character.toString(c))
                .collect(joining("", "\"", "\""));
    }

    /** This mapping with other values under the same keys. Anything else stays as it is. */
    Setting withValues(Function<Entry, Setting> value) {
        return isMapping()
                ? withEntries(entries().stream()
                        .map(entry -> new Entry(entry.key(), value.apply(entry)))
                        .toList())
                : this;
    }

    /** This mapping, less one key. */
    public Setting without(String key) {
        return withEntries(
                entries().stream().filter(entry -> !entry.name().equals(key)).toList());
    }

    Setting withEntries(List<Entry> entries) {
        return new Setting(place, new Mapping(List.copyOf(entries)));
    }

    /** Refuses a list or a mapping, and fills in no variable. */
    void requireSingle() {
        if (content instanceof Sequence || content instanceof Mapping) {
            throw expected("a value");
        }
    }

    /** Throws an {@link IllegalArgumentException} with a message for the user. */
    public static <E extends Enum<E>> E choice(Class<E> choices, String text) {
        E[] constants = choices.getEnumConstants();
        List<String> names = Arrays.stream(constants).map(Setting::spelling).toList();
        int index = names.indexOf(text.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new IllegalArgumentException(quote(text) + " is not a choice here" + suggestion(text, names));
        }
        return constants[index];
    }

    /** How the pipeline file spells a constant. */
    public static String spelling(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private PipelineException expected(String what) {
        String found = content instanceof Scalar
                ? "a single value"
                : content instanceof Sequence ? "a list" : content instanceof Mapping ? "a mapping" : "nothing";
        return error("expected " + what + ", but found " + found);
    }
}
