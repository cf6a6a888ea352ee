package dev.freshet.engine.step;

import dev.freshet.engine.step.Blueprint.InputColumn;
import dev.freshet.engine.step.Blueprint.OutputColumn;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The columns that a {@link Blueprint} puts out, what each is made from, and which of them are its key. */
final class ColumnLineage {
    private final Input input;
    private final List<OutputColumn> columns = new ArrayList<>();
    private final Set<InputColumn> reads = new LinkedHashSet<>();
    private final Set<InputColumn> shown = new LinkedHashSet<>();
    private boolean inheritsKey = true;
    private @Nullable List<String> key;

    ColumnLineage(Input input) {
        this.input = input;
        for (Field field : input.schema().fields()) {
            boolean hidden = input.shape().hidden().contains(field.name());
            columns.add(new OutputColumn(field, hidden, Set.of(new InputColumn(input.port(), field.name())), true));
        }
    }

    void suppress(Collection<String> names) {
        columns.removeIf(column -> names.contains(column.field().name()));
    }

    void put(OutputColumn column) {
        int index = columns.stream()
                .map(other -> other.field().name())
                .toList()
                .indexOf(column.field().name());
        if (index < 0) {
            columns.add(column);
        } else {
            columns.set(index, column);
        }
    }

    void read(Set<InputColumn> more) {
        reads.addAll(more);
    }

    void show(Set<InputColumn> more) {
        shown.addAll(more);
    }

    /** Null for no key. */
    void keyBy(@Nullable List<String> names) {
        inheritsKey = false;
        key = names;
    }

    List<OutputColumn> columns() {
        return List.copyOf(columns);
    }

    Shape shape(boolean changing) {
        return new Shape(
                new Schema(columns.stream().map(OutputColumn::field).toList()),
                columns.stream()
                        .filter(OutputColumn::hidden)
                        .map(column -> column.field().name())
                        .collect(Collectors.toUnmodifiableSet()),
                changing,
                inheritsKey ? input.shape().key().flatMap(this::carriedAs) : Optional.ofNullable(key));
    }

    Set<InputColumn> needs(Set<String> wanted) {
        Set<InputColumn> needs = dependencies(wanted);
        needs.addAll(shown);
        return needs;
    }

    Set<InputColumn> dependencies(Set<String> wanted) {
        Set<InputColumn> needs = new LinkedHashSet<>(reads);
        columns.stream()
                .filter(column -> wanted.contains(column.field().name()))
                .forEach(column -> needs.addAll(column.needs()));
        return needs;
    }

    private Optional<List<String>> carriedAs(List<String> inputColumns) {
        List<String> names = inputColumns.stream()
                .flatMap(name -> columns.stream()
                        .filter(column ->
                                column.carried() && column.needs().contains(new InputColumn(input.port(), name)))
                        .limit(1))
                .map(column -> column.field().name())
                .toList();
        return names.size() == inputColumns.size() ? Optional.of(names) : Optional.empty();
    }
}
