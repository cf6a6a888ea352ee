package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A table as the database describes it, beside what the pipeline wants of it. Names of columns match in any case.
 *
 * @param columns in the table's order, less any that Freshet added for itself
 * @param uniqueKeys the columns of each primary or unique key
 * @param hasDependants whether a trigger or another table's foreign key would notice a row being deleted. A server
 *     may have others, which it does not show to this user
 * @param flaws what the dialect itself has against the table
 */
public record StoredTable(
        TableSpec spec,
        List<StoredColumn> columns,
        List<List<String>> uniqueKeys,
        boolean hasDependants,
        List<String> flaws) {
    /** Why the pipeline's rows cannot be written here, each with its remedy. */
    public List<String> objections() {
        return Stream.of(
                        flaws.stream(),
                        uniqueKeys.stream()
                                .filter(this::isPartOfKey)
                                .map(unique -> "it is unique by " + unique + ", but the pipeline tells rows apart by "
                                        + spec.key() + "; change that key, or give the table `key: " + unique + "`"),
                        spec.schema().fields().stream().map(this::objectionTo).flatMap(Optional::stream),
                        otherColumns()
                                .filter(column -> column.filling() == StoredColumn.Filling.REQUIRED)
                                .map(column -> "its column " + Messages.quote(column.name())
                                        + " needs a value that the pipeline does not give; give the column a default"))
                .flatMap(Function.identity())
                .toList();
    }

    /** What may make writing slow, or have rows refused. */
    public List<String> cautions() {
        List<String> cautions = new ArrayList<>();
        List<List<String>> named = uniqueKeys.stream()
                .filter(unique -> unique.stream().allMatch(name -> column(name).isPresent()))
                .toList();
        named.stream()
                .filter(unique ->
                        !isPartOfKey(unique) && inAnyCase(spec.schema().names()).containsAll(unique))
                .filter(unique -> spec.key().isEmpty() || !inAnyCase(unique).containsAll(spec.key()))
                .forEach(unique -> cautions.add("is unique by " + unique
                        + ", which the pipeline does not see to; it will refuse rows that repeat that"));
        if (!spec.key().isEmpty() && uniqueKeys.isEmpty() && spec.existing() != TableSpec.Existing.REFUSE) {
            cautions.add("has no unique key on " + spec.key() + "; on a server, add one, or updates will be slow");
        }
        return cautions;
    }

    public StoredTable with(List<String> foundFlaws) {
        return new StoredTable(spec, columns, uniqueKeys, hasDependants, foundFlaws);
    }

    private Optional<StoredColumn> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The columns of the pipeline's key in which different values would be one key. */
    public List<StoredColumn> foldingKeyColumns() {
        return spec.key().stream()
                .map(this::column)
                .flatMap(Optional::stream)
                .filter(StoredColumn::foldsText)
                .toList();
    }

    /** Whether deleting a row and inserting it again would lose something that is not the pipeline's. */
    public boolean rowsAreShared() {
        return hasDependants || !columnsOfOthers().isEmpty();
    }

    /** The columns that hold values which the pipeline does not write. */
    public List<String> columnsOfOthers() {
        return otherColumns()
                .filter(column -> column.filling() != StoredColumn.Filling.GENERATED)
                .map(StoredColumn::name)
                .toList();
    }

    /** Whether some unique key is over just these columns. */
    public boolean isUniqueBy(List<String> key) {
        return uniqueKeys.stream().anyMatch(unique -> inAnyCase(unique).equals(inAnyCase(key)));
    }

    /** Whether every unique key, if there are any, is over just these columns. */
    public boolean isUniqueOnlyBy(List<String> key) {
        return uniqueKeys.stream().allMatch(unique -> inAnyCase(unique).equals(inAnyCase(key)));
    }

    private boolean isPartOfKey(List<String> unique) {
        return unique.size() < spec.key().size() && inAnyCase(spec.key()).containsAll(unique);
    }

    private Optional<String> objectionTo(Field field) {
        String name = Messages.quote(field.name());
        StoredColumn column = column(field.name()).orElse(null);
        if (column == null) {
            return Optional.of("it has no column " + name + "; add the column, or give it back its name");
        } else if (column.filling() == StoredColumn.Filling.GENERATED) {
            return Optional.of("its column " + name + " is generated; leave that column out of the pipeline");
        } else if (!column.keeps(field.type())) {
            String remedy = field.type().equals(Type.JSON)
                    ? "alter it to a type of text, which keeps every digit and the order of members"
                    : "alter the column, or cast in the pipeline";
            return Optional.of("its column " + name + " is " + column.declaration() + ", which would change values of "
                    + field.type() + "; " + remedy);
        }
        return Optional.empty();
    }

    private Stream<StoredColumn> otherColumns() {
        Set<String> written = inAnyCase(spec.schema().names());
        return columns.stream().filter(column -> !written.contains(column.name()));
    }

    public static Set<String> inAnyCase(List<String> names) {
        Set<String> set = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        set.addAll(names);
        return set;
    }
}
