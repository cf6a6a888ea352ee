package dev.freshet.engine.views;

import dev.freshet.records.spec.ViewSpec;
import java.util.Optional;

/**
 * A view whose inputs exist and do not read it.
 *
 * @param whyWhole why every refresh recomputes all of it, although it names a {@code partition}
 */
public record PlannedView(ViewSpec spec, Optional<String> whyWhole) {
    /** One line on what it reads and how it is refreshed. */
    public String describe() {
        String reads = spec.inputs().isEmpty() ? "no table" : String.join(", ", spec.inputs());
        String how = spec.partitioning()
                .map(partitioning -> "by " + partitioning.column() + " as " + partitioning.input() + " changes")
                .orElse("whole" + whyWhole.map(why -> ", because " + why).orElse(""));
        return "view " + spec.name() + " reads " + reads + "; it is recomputed " + how;
    }
}
