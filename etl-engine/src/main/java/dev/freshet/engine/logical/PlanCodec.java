package dev.freshet.engine.logical;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes the records of a logical plan as one line of YAML, and reads them back. It follows their components, so none
 * can be forgotten. A data binder would do the same, but would add its start-up time to every command.
 *
 * <pre>
 * record     = {component: value, ...}, without places and empty optionals
 * operation  = {its record's name: record}
 * collection = [value, ...]
 * field      = [name, declaration]
 * all else   = its text in double quotes
 * </pre>
 */
final class PlanCodec {
    private static final Map<Class<?>, Function<Setting, Object>> VALUE_READERS = Map.of(
            String.class, Setting::text,
            PlacedText.class, Setting::placed,
            boolean.class, Setting::truth,
            ZoneId.class, value -> ZoneId.of(value.text()),
            Duration.class, value -> Duration.parse(value.text()),
            Setting.class, value -> Setting.ofLiteral(value.place().file(), value.text()),
            Field.class,
                    value -> Field.of(
                            value.items().get(0).text(), value.items().get(1).text()));

    private PlanCodec() {}

    static String stored(Object value) {
        return write(value, false);
    }

    /** The same text for all values that differ only in their places and in the order within sets. */
    static String canonical(Object value) {
        return write(value, true);
    }

    static <T> T read(Class<T> type, Setting stored) {
        return type.cast(readValue(type, stored));
    }

    private static String write(Object value, boolean sortsSets) {
        if (value instanceof Collection<?> collection) {
            Stream<String> items = collection.stream().map(item -> write(item, sortsSets));
            return (sortsSets && value instanceof Set ? items.sorted() : items).collect(joining(", ", "[", "]"));
        } else if (value instanceof Optional<?> optional) {
            return optional.map(present -> write(present, sortsSets)).orElse("null");
        } else if (value instanceof Field field) {
            return write(List.of(field.name(), field.declaration()), sortsSets);
        } else if (value instanceof Operation) {
            return "{" + value.getClass().getSimpleName() + ": " + writeRecord(value, sortsSets) + "}";
        } else if (value instanceof Record && !(value instanceof PlacedText)) {
            return writeRecord(value, sortsSets);
        }
        return Setting.literal(value instanceof Setting settings ? settings.literal() : value.toString());
    }

    private static String writeRecord(Object record, boolean sortsSets) {
        StringJoiner entries = new StringJoiner(", ", "{", "}");
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            try {
                Object value = component.getAccessor().invoke(record);
                if (!(value instanceof Place) && !Optional.empty().equals(value)) {
                    entries.add(component.getName() + ": " + write(value, sortsSets));
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("the records of a plan are public", e);
            }
        }
        return entries.toString();
    }

    private static Object readValue(Type type, Setting stored) {
        if (type instanceof ParameterizedType generic) {
            Type element = generic.getActualTypeArguments()[0];
            if (generic.getRawType().equals(Optional.class)) {
                return stored.isNull() ? Optional.empty() : Optional.of(readValue(element, stored));
            }
            Stream<Object> items = stored.items().stream().map(item -> readValue(element, item));
            return generic.getRawType().equals(Set.class)
                    ? items.collect(toCollection(LinkedHashSet::new))
                    : items.toList();
        }
        Class<?> plain = (Class<?>) type;
        if (VALUE_READERS.containsKey(plain)) {
            return VALUE_READERS.get(plain).apply(stored);
        } else if (plain.isEnum()) {
            return named(stored, plain.getEnumConstants(), Object::toString);
        } else if (plain == Operation.class) {
            Setting.Entry operation = stored.entries().get(0);
            return readRecord(
                    named(operation.key(), plain.getDeclaredClasses(), Class::getSimpleName), operation.value());
        }
        return plain == Place.class ? stored.place() : readRecord(plain, stored);
    }

    private static Object readRecord(Class<?> type, Setting stored) {
        List<RecordComponent> components = List.of(type.getRecordComponents());
        try {
            return type.getConstructor(
                            components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new))
                    .newInstance(components.stream()
                            .map(component ->
                                    readValue(component.getGenericType(), stored.section(component.getName())))
                            .toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("the records of a plan are public", e);
        }
    }

    private static <T> T named(Setting name, T[] choices, Function<T, String> nameOf) {
        return Arrays.stream(choices)
                .filter(choice -> nameOf.apply(choice).equals(name.text()))
                .findAny()
                .orElseThrow(() -> name.error("the plan on record uses " + name + ", which needs a newer Freshet"));
    }
}
