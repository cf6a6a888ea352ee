package dev.freshet.experiments.updates;

import dev.freshet.pipeline.sections.UpdateSettings;
import java.util.List;
import java.util.stream.Stream;

/** Every local order under every assignment of tracks. */
final class PolicyCombinations {
    /** The baseline: first come, first served, on any free track. */
    static final UpdateSettings FIFO = new UpdateSettings(UpdateSettings.Order.FIFO, UpdateSettings.Tracks.GLOBAL);

    static final List<UpdateSettings> ALL = Stream.of(UpdateSettings.Tracks.values())
            .flatMap(tracks -> Stream.of(UpdateSettings.Order.values()).map(order -> new UpdateSettings(order, tracks)))
            .toList();

    private PolicyCombinations() {}
}
