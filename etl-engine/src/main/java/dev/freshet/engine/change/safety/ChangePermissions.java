package dev.freshet.engine.change.safety;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.TableSpec;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the user permits a change of plan to do.
 *
 * @param rebuilt the tables whose rows may be replaced
 * @param sourcesInFiles the sources whose current rows have been given as files
 * @param fromNow whether edits may apply to new rows only, where those that are loaded cannot follow
 * @param sourcesInTables the keyed sources whose current rows are read from the tables that they follow
 */
public record ChangePermissions(
        Set<String> rebuilt, Set<String> sourcesInFiles, boolean fromNow, Set<String> sourcesInTables) {
    public static final ChangePermissions NONE = new ChangePermissions(Set.of(), Set.of(), false);

    public ChangePermissions {
        rebuilt = Collections.unmodifiableSet(new TreeSet<>(rebuilt));
        sourcesInFiles = Collections.unmodifiableSet(new TreeSet<>(sourcesInFiles));
        sourcesInTables = Collections.unmodifiableSet(new TreeSet<>(sourcesInTables));
    }

    public ChangePermissions(Set<String> rebuilt, Set<String> sourcesInFiles, boolean fromNow) {
        this(rebuilt, sourcesInFiles, fromNow, Set.of());
    }

    /** Throws a usage error unless the plan has all these tables. */
    public static void requireTables(Collection<String> names, Plan plan) {
        List<String> tables = plan.tableSpecs().stream().map(TableSpec::name).toList();
        for (String name : names) {
            if (!tables.contains(name)) {
                throw new FreshetException(
                        Fault.USAGE,
                        "no table " + Messages.quote(name) + " in "
                                + plan.pipeline().file() + Messages.suggestion(name, tables));
            }
        }
    }

    /** Whether the source's current rows can be read, from files or from its table. */
    boolean readsRowsOf(String source) {
        return sourcesInFiles.contains(source) || sourcesInTables.contains(source);
    }

    public ChangePermissions rebuilding(Collection<String> tables) {
        return new ChangePermissions(union(rebuilt, tables), sourcesInFiles, fromNow, sourcesInTables);
    }

    /** Adds a source's rows. They come from its table if it follows one, and otherwise must be given as files. */
    ChangePermissions withRowsOf(String source, Plan plan) {
        return hasTable(source, plan)
                ? new ChangePermissions(rebuilt, sourcesInFiles, fromNow, union(sourcesInTables, List.of(source)))
                : new ChangePermissions(rebuilt, union(sourcesInFiles, List.of(source)), fromNow, sourcesInTables);
    }

    /** Whether the source follows a keyed table that the agent never copies. */
    static boolean skipsCopies(String source, Plan plan) {
        return plan.pipeline()
                .source(source)
                .flatMap(SourceSettings::keyedTable)
                .filter(table -> table.setting().isKnown() && !table.snapshot())
                .isPresent();
    }

    static boolean hasTable(String source, Plan plan) {
        return plan.pipeline()
                .source(source)
                .flatMap(SourceSettings::keyedTable)
                .isPresent();
    }

    /** The command that grants these permissions. */
    String command(Plan plan) {
        return Stream.of(
                        Stream.of(
                                rebuilt.isEmpty() ? "freshet apply" : "freshet rebuild",
                                Messages.shellWord(plan.pipeline().file().toString())),
                        rebuilt.stream(),
                        sourcesInFiles.stream().map(source -> source + "=FILE"),
                        Stream.of("--from-now").filter(flag -> fromNow))
                .flatMap(Function.identity())
                .collect(joining(" "));
    }

    private static Set<String> union(Set<String> some, Collection<String> others) {
        return Stream.concat(some.stream(), others.stream()).collect(Collectors.toSet());
    }
}
