package dev.freshet.adsa.node;

import dev.freshet.adsa.change.PlanChangeOrder;
import dev.freshet.adsa.change.PlanRecord;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.reconcile.OriginalReaders;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.engine.change.safety.ChangePermissions;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.RowPack;
import dev.freshet.warehouse.Remodeling;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The change of plan that a command asks for, in a form that can be sent to a running service.
 *
 * @param pipeline the edited file
 * @param definition the hash of what the command read there, which the service must find too
 * @param files by source, in order
 */
public record ChangeRequest(
        String id,
        String pipeline,
        String definition,
        List<String> rebuilt,
        Map<String, List<String>> files,
        boolean fromNow) {
    public static ChangeRequest of(Deployment edited, List<String> rebuilt, List<SourceFile> files, boolean fromNow) {
        return new ChangeRequest(
                UUID.randomUUID().toString(),
                edited.pipeline().file().toAbsolutePath().toString(),
                Digest.hex(edited.plan().logical().text()),
                rebuilt,
                files.stream()
                        .collect(Collectors.groupingBy(
                                SourceFile::sourceName,
                                Collectors.mapping(
                                        file -> file.path().toAbsolutePath().toString(), Collectors.toList()))),
                fromNow);
    }

    /** The change from the plan on record, or a refusal. */
    public PlanChange workOut(Deployment edited) {
        if (!definition.equals(Digest.hex(edited.plan().logical().text()))) {
            throw new FreshetException(
                    Fault.USAGE,
                    "the service reads another pipeline in " + pipeline
                            + ", with its own variables; give both the same, or stop the service first");
        }
        PlanRecord record = new PlanRecord(edited.folder().path());
        return PlanChange.between(
                record.plan(edited.plan()),
                edited.plan(),
                new ChangePermissions(Set.copyOf(rebuilt), files.keySet(), fromNow),
                record.gaps());
    }

    /** A table that was emptied or dropped would keep the old plan from loading what it has staged. */
    public void excuseLosses(PlanChange change, Deployment edited) {
        if (!rebuilt.isEmpty()) {
            try (Remodeling warehouse = edited.remodeling()) {
                change.before().tableSpecs().stream()
                        .filter(table -> rebuilt.contains(table.name()))
                        .forEach(warehouse::excuseLoss);
            }
        }
    }

    public PlanChangeOrder order(PlanChange change, Deployment edited) {
        return new PlanChangeOrder(
                id, change, edited::remodeling, (source, sink) -> read(edited.pipeline(), source, sink));
    }

    /** Rows that cannot be read were rejected when they were first sent. */
    private void read(Pipeline edited, String name, Consumer<RowPack> sink) {
        SourceSettings source = edited.source(name).orElseThrow();
        try {
            OriginalReaders.of(source, files.getOrDefault(name, List.of()), edited.zone())
                    .orElseThrow()
                    .reader()
                    .read(changes -> sink.accept(changes.givenColumns()
                            .select(IntStream.range(0, changes.rows().size())
                                    .filter(row -> changes.op(row) != Op.DELETE)
                                    .toArray())));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FreshetException(Fault.ENVIRONMENT, "stopped while reading source " + name, e);
        }
    }
}
