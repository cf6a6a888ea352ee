package dev.freshet.formats.values;

import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a row can give a value for: the source's columns, then {@code _op} and {@code _source_time}. */
public final class ColumnSlots {
    public static final int UNKNOWN = -1;

    private static final Pattern WORD_BREAKS = Pattern.compile("[\\s_.#-]+");

    private final SourceSpec source;
    private final List<Field> fields;
    private final List<String> joinedNames;
    /** Exact names, then looser forms of them, which never displace a stricter one. */
    private final Map<String, Integer> byName = new HashMap<>();

    public ColumnSlots(SourceSpec source) {
        this.source = source;
        this.fields = new ArrayList<>(source.schema().fields());
        this.joinedNames =
                source.schema().names().stream().map(ColumnSlots::joined).toList();
        fields.add(new Field(Changes.NOTES.field(Changes.OP).name(), Type.TEXT, true));
        fields.add(Changes.NOTES.field(Changes.SOURCE_TIME));
        for (int slot = 0; slot < count(); slot++) {
            byName.putIfAbsent(name(slot), slot);
        }
        for (int slot = 0; slot < count(); slot++) {
            byName.putIfAbsent(folded(name(slot)), slot);
        }
        for (int slot = 0; slot < columns(); slot++) {
            byName.putIfAbsent(joinedNames.get(slot), slot);
        }
    }

    public String sourceName() {
        return source.name();
    }

    public int count() {
        return fields.size();
    }

    public int columns() {
        return source.schema().size();
    }

    public int op() {
        return columns();
    }

    public int sourceTime() {
        return columns() + 1;
    }

    public String name(int slot) {
        return fields.get(slot).name();
    }

    public Type type(int slot) {
        return fields.get(slot).type();
    }

    public boolean isKey(int slot) {
        return source.key().contains(name(slot));
    }

    boolean ordersChanges(int slot) {
        return source.isOrderedBy(name(slot));
    }

    boolean isRequired(int slot) {
        return !fields.get(slot).nullable() || isKey(slot);
    }

    public boolean isKeyed() {
        return source.isKeyed();
    }

    /** A keyed source keeps its stored values in the columns that a file lacks, so it needs only the key. */
    boolean mustBeInFile(int slot) {
        return isKeyed() ? isKey(slot) : isRequired(slot);
    }

    /** The slot that a file calls by this name, whatever its case and word breaks; else {@link #UNKNOWN}. */
    public int find(String name) {
        Integer slot = byName.get(name);
        slot = slot != null ? slot : byName.get(folded(name));
        // A leading underscore marks a name of its own, as MongoDB's _id is beside id.
        return slot != null
                ? slot
                : name.isBlank() || name.startsWith("_") ? UNKNOWN : byName.getOrDefault(joined(name), UNKNOWN);
    }

    /** Whether the name is the slot's own, but for case. */
    public boolean isCalled(int slot, String name) {
        return folded(name).equals(folded(name(slot)));
    }

    /** How closely a name that finds a slot spells it: 2 if exactly, 1 but for case, else 0. */
    public int closeness(int slot, String name) {
        return name.equals(name(slot)) ? 2 : isCalled(slot, name) ? 1 : 0;
    }

    /** Whether a column's name starts with these words and has more, whatever their case and word breaks. */
    public boolean anyStartsWith(String words) {
        return columnsWithin(words).findAny().isPresent();
    }

    /** The columns whose names start so, and which may therefore read a member within one of that name. */
    public IntStream columnsWithin(String words) {
        String start = joined(words);
        return IntStream.range(0, columns())
                .filter(slot -> joinedNames.get(slot).length() > start.length()
                        && joinedNames.get(slot).startsWith(start));
    }

    /** The slot, among those that were given no value, that an unknown name is likely meant for. */
    public int misspelt(String unknown, IntPredicate isAbsent) {
        List<String> absent = IntStream.range(0, unknown.startsWith("_") ? count() : columns())
                .filter(isAbsent)
                .mapToObj(this::name)
                .toList();
        return Messages.nearest(unknown, absent).map(this::find).orElse(UNKNOWN);
    }

    public String describeMisspelling(String unknown, int slot) {
        return Messages.quote(unknown) + " looks like a misspelling of " + Messages.quote(name(slot))
                + ", which is missing; rename it, or add " + Messages.quote(name(slot)) + " beside it";
    }

    public String describeIgnored(Collection<String> unknown) {
        return "ignoring what source " + sourceName() + " has no column for: " + list(unknown);
    }

    public String describeColumns() {
        return "the columns of source " + sourceName() + " ("
                + list(source.schema().names()) + ")";
    }

    public static String list(Collection<String> names) {
        int shown = 8;
        String first = names.stream().limit(shown).map(Messages::quote).collect(Collectors.joining(", "));
        return names.size() > shown ? first + " and " + (names.size() - shown) + " more" : first;
    }

    static String folded(String name) {
        return Normalizer.normalize(name.strip(), Normalizer.Form.NFC).toLowerCase(Locale.ROOT);
    }

    static String joined(String name) {
        return WORD_BREAKS.matcher(folded(name)).replaceAll("");
    }
}
