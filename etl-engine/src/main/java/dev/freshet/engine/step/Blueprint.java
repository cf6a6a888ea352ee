package dev.freshet.engine.step;

import dev.freshet.engine.logical.Operation;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a step declares: the columns it suppresses, creates and reads, how it is paced, and what it remembers. It starts
 * as "every column of the input passes through", and each call changes that.
 *
 * <p>The planner blanks every column that nothing is declared to read, so an operator that reads more than it says
 * sees NULLs.
 */
public final class Blueprint {
    /** A column of one of the step's inputs. */
    public record InputColumn(int port, String name) {}

    /**
     * A column that the step puts out.
     *
     * @param needs what it is made from, which is read only if the column itself is
     * @param carried whether it is its one need, unchanged
     */
    public record OutputColumn(Field field, boolean hidden, Set<InputColumn> needs, boolean carried) {}

    /** What a step remembers, given the output columns that are read, and the columns by which that can be split. */
    public record Memory(Function<Set<String>, String> description, List<String> partitionKey) {}

    /** A state that several steps use. */
    public record Shared(String name, String form) {}

    private final Input input;
    private final ColumnLineage lineage;
    private final Map<String, String> definitions = new HashMap<>();
    private final List<Shared> sharedStates = new ArrayList<>();
    private final Map<String, Function<Input, Blueprint>> branches = new LinkedHashMap<>();
    private final Map<Integer, Function<RowPack, Column[]>> partitioners = new HashMap<>();
    private boolean changing;
    private boolean ignoresHistory;
    private List<String> conditions = List.of();
    private @Nullable Keeping keeping;
    private @Nullable Duration lateness;
    private @Nullable String rowRule;
    private @Nullable Algorithms algorithms;
    private Pacing pacing = Pacing.BY_INPUT;
    private @Nullable Memory memory;
    private @Nullable String description;
    private @Nullable Operation resolved;
    private @Nullable Function<OperatorContext, Operator> factory;

    private Blueprint(Input input) {
        this.input = input;
        this.lineage = new ColumnLineage(input);
        this.changing = input.shape().changing();
    }

    public static Blueprint over(Input input) {
        return new Blueprint(input);
    }

    public Blueprint suppresses(Collection<String> names) {
        lineage.suppress(names);
        return this;
    }

    public Blueprint suppressesAll() {
        return suppresses(input.schema().names());
    }

    /** Adds a column that is made from the named ones of the input, or replaces the one of its name. */
    public Blueprint creates(Field field, Collection<String> madeFrom) {
        return puts(new OutputColumn(field, false, columnsOf(input, madeFrom), false));
    }

    /** Adds a column of any input, unchanged but for its name or for becoming nullable. */
    public Blueprint carries(Field field, Input from, String name) {
        return puts(new OutputColumn(field, false, columnsOf(from, List.of(name)), true));
    }

    /** The general form of {@link #creates} and {@link #carries}. */
    public Blueprint puts(OutputColumn column) {
        lineage.put(column);
        return this;
    }

    /** Names columns of the input that the step reads whichever of its own are wanted. */
    public Blueprint reads(Collection<String> names) {
        return reads(input, names);
    }

    public Blueprint reads(Input from, Collection<String> names) {
        lineage.read(columnsOf(from, names));
        return this;
    }

    /** Names columns that the step reads only to show a rejected row whole, or to tell rows apart. */
    public Blueprint shows(Collection<String> names) {
        lineage.show(columnsOf(input, names));
        return this;
    }

    /** Says whether the step takes rows back. By default it does if its input does. */
    public Blueprint changing(boolean takesRowsBack) {
        changing = takesRowsBack;
        return this;
    }

    /** Sets the {@linkplain Shape#key key}. By default it is the input's, as long as its columns are carried. */
    public Blueprint keyedBy(List<String> names) {
        lineage.keyBy(List.copyOf(names));
        return this;
    }

    public Blueprint unkeyed() {
        lineage.keyBy(null);
        return this;
    }

    public Blueprint paced(Pacing by) {
        pacing = by;
        return this;
    }

    public Blueprint remembers(String what, List<String> partitionKey) {
        return remembers(wanted -> what, partitionKey);
    }

    /** For a step whose state depends on which of its output columns are read. */
    public Blueprint remembers(Function<Set<String>, String> what, List<String> partitionKey) {
        memory = new Memory(what, List.copyOf(partitionKey));
        return this;
    }

    /**
     * For a step whose inputs must meet: gives the values that stand for the partition key in one input's rows, under
     * the same types for every input.
     */
    public Blueprint partitions(Input from, Function<RowPack, Column[]> values) {
        partitioners.put(from.port(), values);
        return this;
    }

    /**
     * Joins the steps that use a {@linkplain OperatorContext#sharedState shared state}. They own it in turns: at each
     * log position one after the other, in the plan's order.
     *
     * @param form what the step keeps there, in words. Steps that say different things cannot share it
     */
    public Blueprint shares(String stateName, String form) {
        sharedStates.add(new Shared(stateName, form));
        return this;
    }

    /**
     * Says all that the settings mean, in a form that does not depend on their spelling; by default, their text. Steps
     * of one kind with the same inputs and description are computed once.
     */
    public Blueprint describedAs(String meaning) {
        description = meaning;
        return this;
    }

    /**
     * For built-in steps: gives the step's operation with all that only its input could settle, such as the canonical
     * spelling of its expressions. That is then what the step's fingerprint is taken of.
     */
    public Blueprint resolvesTo(Operation operation) {
        resolved = operation;
        return this;
    }

    /**
     * Adds a branch, which others read as {@code STEP.BRANCH} in place of the step itself. It is planned as a step of
     * its own over what this one puts out.
     */
    public Blueprint branches(String name, Function<Input, Blueprint> planning) {
        branches.put(name, planning);
        return this;
    }

    /**
     * Says whether the step's final rows follow from its inputs' final rows alone, and it rejects none of them. By default
     * a step is taken to care about the order of rows and about those that are later taken back, which keeps an offline
     * run from using a {@link BlockingOperator} before it.
     */
    public Blueprint ignoresHistory(boolean ignores) {
        ignoresHistory = ignores;
        return this;
    }

    /** Says that the step only lets rows through or rejects them, so its rules can be edited while those rows live on. */
    public Blueprint gates(List<String> byConditions) {
        conditions = List.copyOf(byConditions);
        return passesRows();
    }

    /**
     * Says what decides which rows the step puts out, where that is less than its whole description. Edits that leave this
     * and a column's {@linkplain #defines definition} alone leave what was stored of that column valid.
     */
    public Blueprint picksRowsBy(String rule) {
        rowRule = rule;
        return this;
    }

    /** Says that the step puts out a row for each of its input's, unless it rejects that. */
    public Blueprint passesRows() {
        return picksRowsBy("");
    }

    /** Says how a column is made, where that is less than the whole description. Empty means its needs, as they are. */
    public Blueprint defines(String column, String definition) {
        definitions.put(column, definition);
        return this;
    }

    /** By default state counts as derived if the step {@linkplain #ignoresHistory ignores history}, else as opaque. */
    public Blueprint keeps(Keeping worth) {
        keeping = worth;
        return this;
    }

    /** Says that the step rejects a row whose time trails that of earlier rows by more than this. */
    public Blueprint allowsLateness(Duration most) {
        lateness = most;
        return this;
    }

    /** Offers other ways to compute the step offline. They never count as a change of the plan. */
    public Blueprint offline(Algorithms offered) {
        algorithms = offered;
        return this;
    }

    public Blueprint runs(Function<OperatorContext, Operator> operatorFactory) {
        factory = operatorFactory;
        return this;
    }

    /** The stream that the step puts out, as declared so far. */
    public Shape shape() {
        return lineage.shape(changing);
    }

    public List<OutputColumn> columns() {
        return lineage.columns();
    }

    /** The input columns that the step needs in order to put out the wanted ones. */
    public Set<InputColumn> needs(Set<String> wanted) {
        return lineage.needs(wanted);
    }

    /** Those of the {@link #needs} on which the results depend. */
    public Set<InputColumn> dependencies(Set<String> wanted) {
        return lineage.dependencies(wanted);
    }

    public boolean ignoresHistory() {
        return ignoresHistory;
    }

    public Optional<String> rowRule() {
        return Optional.ofNullable(rowRule);
    }

    public Optional<String> definition(String column) {
        return Optional.ofNullable(definitions.get(column));
    }

    public Keeping keeping() {
        return keeping != null ? keeping : ignoresHistory ? Keeping.DERIVED : Keeping.OPAQUE;
    }

    public Optional<Duration> lateness() {
        return Optional.ofNullable(lateness);
    }

    public boolean isGate() {
        return !conditions.isEmpty();
    }

    /** Those that a row must meet to pass a gate. */
    public List<String> conditions() {
        return conditions;
    }

    public Optional<Algorithms> algorithms() {
        return Optional.ofNullable(algorithms);
    }

    public Pacing pacing() {
        return pacing;
    }

    public Optional<Memory> memory() {
        return Optional.ofNullable(memory);
    }

    /** Gives the values by which an input's rows can be split among copies of the operator, if there are any. */
    public Optional<Function<RowPack, Column[]>> partitioner(int port) {
        List<String> names = memory().map(Memory::partitionKey).orElse(List.of());
        if (partitioners.containsKey(port) || port != input.port() || names.isEmpty()) {
            return Optional.ofNullable(partitioners.get(port));
        }
        int[] indexes = input.schema().indexesOf(names);
        return Optional.of(rows -> rows.columns(indexes));
    }

    public List<Shared> sharedStates() {
        return List.copyOf(sharedStates);
    }

    public Map<String, Function<Input, Blueprint>> branches() {
        return Collections.unmodifiableMap(branches);
    }

    public Optional<String> description() {
        return Optional.ofNullable(description);
    }

    public Optional<Operation> resolved() {
        return Optional.ofNullable(resolved);
    }

    public Operator newOperator(OperatorContext context) {
        if (factory == null) {
            throw new IllegalStateException("the blueprint was never told what it runs");
        }
        return factory.apply(context);
    }

    private static Set<InputColumn> columnsOf(Input from, Collection<String> names) {
        return names.stream()
                .map(name ->
                        new InputColumn(from.port(), from.schema().field(name).name()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
