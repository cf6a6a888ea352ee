package dev.freshet.formats.infer;

import dev.freshet.formats.infer.InferredSource.InferredColumn;
import dev.freshet.records.block.Op;
import dev.freshet.records.spec.FileFormat.DateOrder;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the rows of some files say about the source that should read them. */
final class SourceSurvey {
    private final List<SurveyedFile> files;
    private final SurveyedFile first;
    private final List<String> names;
    private final List<ColumnSurvey> columns;
    private final List<String> inEveryDelete;
    private final Set<String> structured = new HashSet<>();
    private boolean hasUpdates;

    SourceSurvey(List<SurveyedFile> files) {
        this.files = files;
        this.first = files.get(0);
        this.names = first.columns();
        this.columns = names.stream().map(ColumnSurvey::new).toList();
        this.inEveryDelete = new ArrayList<>(names);
        files.forEach(file -> structured.addAll(file.structured()));
        files.forEach(file -> file.forEachRow(names, this::add));
    }

    static String likelyKey(List<String> names) {
        return names.contains("id")
                ? "id"
                : names.stream()
                        .filter(name -> name.endsWith("_id"))
                        .findFirst()
                        .orElse(names.get(0));
    }

    InferredSource guess(String name) {
        Character mark = decimalMark();
        List<String> key = key();
        List<String> warnings = new ArrayList<>();
        if (!first.format().header()) {
            warnings.add(first.path() + ": no line looks like a header, so the columns are numbered; rename them");
        }
        if (!key.isEmpty()) {
            warnings.add(name + ": its updates and deletes need a key; check that " + key + " identifies a row");
        }
        if (first.declaresTypes()) {
            List<InferredColumn> declared = names.stream()
                    .map(column -> DeclaredTypes.column(column, files, why -> warnings.add(name + "." + why)))
                    .toList();
            return new InferredSource(name, declared, key, first.format(), warnings);
        }
        for (ColumnSurvey column : columns) {
            column.surprise().ifPresent(why -> warnings.add(name + "." + column.name() + " is " + why));
        }
        return new InferredSource(
                name,
                columns.stream()
                        .map(column -> structured.contains(column.name())
                                ? column.asJson()
                                : column.column(mark == null ? '.' : mark))
                        .toList(),
                key,
                first.format().withSpellings(mark, dateOrder()),
                warnings);
    }

    private void add(List<String> row) {
        Op op = opOf(row.get(names.size()));
        boolean delete = op == Op.DELETE;
        hasUpdates |= op != Op.INSERT;
        for (int column = 0; column < names.size(); column++) {
            columns.get(column).add(row.get(column));
            if (delete && row.get(column).isEmpty()) {
                inEveryDelete.remove(names.get(column));
            }
        }
    }

    private static Op opOf(String word) {
        try {
            return word.isEmpty() ? Op.INSERT : Op.parse(word);
        } catch (BadValueException e) {
            // The trial load reports it.
            return Op.INSERT;
        }
    }

    /** A delete that leaves most columns empty shows the key, though it may also say when it was made. */
    private List<String> key() {
        List<String> shown = inEveryDelete.stream()
                .filter(name -> columns.get(names.indexOf(name)).times().isEmpty())
                .toList();
        if (!hasUpdates) {
            return List.of();
        }
        boolean telling = !shown.isEmpty() && !shown.contains("id") && inEveryDelete.size() < names.size();
        return telling ? shown : List.of(likelyKey(names));
    }

    /** The mark that the numbers agree on, where it is a comma or settles a doubt. */
    private @Nullable Character decimalMark() {
        List<NumberSurvey> numbers =
                columns.stream().flatMap(column -> column.numbers().stream()).toList();
        Set<Character> shown = new HashSet<>();
        numbers.forEach(column -> shown.addAll(column.marksShown()));
        boolean matters = shown.contains(',') || numbers.stream().anyMatch(NumberSurvey::isInDoubt);
        return shown.size() == 1 && matters ? shown.iterator().next() : null;
    }

    private @Nullable DateOrder dateOrder() {
        Set<DateOrder> possible = EnumSet.allOf(DateOrder.class);
        columns.forEach(column -> column.times().ifPresent(times -> possible.retainAll(times.orders())));
        return possible.size() == 1 ? possible.iterator().next() : null;
    }
}
