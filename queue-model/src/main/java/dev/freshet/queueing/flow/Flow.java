package dev.freshet.queueing.flow;

import dev.freshet.queueing.internal.Require;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Everything that the formulas and the simulator need to know of a pipeline.
 *
 * @param log the cost of one append and group fsync, which takes the blocks that wait from all sources
 * @param steps each after those that it reads
 * @param fixedDelaySeconds what every row spends on its way without queueing, as on the network
 */
public record Flow(
        List<Source> sources,
        Cost log,
        List<EtlQueue> steps,
        Workers workers,
        List<CommitGroup> groups,
        double fixedDelaySeconds) {
    public Flow {
        sources = List.copyOf(sources);
        steps = List.copyOf(steps);
        groups = List.copyOf(groups);
        Require.atLeast("the fixed delay", fixedDelaySeconds, 0);
        Require.that(
                sources.stream().anyMatch(source -> source.rowsPerSecond() > 0),
                "a flow needs a source with a rate above 0");
        Require.that(!groups.isEmpty(), "a flow needs a commit group");
        Set<String> known = new HashSet<>();
        sources.forEach(source -> declare(known, source.name()));
        for (EtlQueue step : steps) {
            requireKnown(known, step.name(), step.inputs());
            declare(known, step.name());
        }
        Set<String> groupNames = new HashSet<>();
        for (CommitGroup group : groups) {
            requireKnown(known, group.name(), group.inputs());
            declare(groupNames, group.name());
        }
    }

    public double rowsPerSecond() {
        return sources.stream().mapToDouble(Source::rowsPerSecond).sum();
    }

    /** The same flow with every source so many times as fast. */
    public Flow scaled(double factor) {
        Require.positive("the scale", factor);
        List<Source> faster = sources.stream()
                .map(each -> new Source(
                        each.name(), each.rowsPerSecond() * factor, each.meanBurstRows(), each.batcher(), each.spool()))
                .toList();
        return new Flow(faster, log, steps, workers, groups, fixedDelaySeconds);
    }

    private static void declare(Set<String> known, String name) {
        Require.that(known.add(name), "the name \"" + name + "\" is used twice; rename one");
    }

    private static void requireKnown(Set<String> known, String reader, List<EtlQueue.Input> inputs) {
        for (EtlQueue.Input input : inputs) {
            Require.that(
                    known.contains(input.from()),
                    "\"" + reader + "\" reads \"" + input.from() + "\", which is neither a source nor an earlier step");
        }
    }
}
