package dev.freshet.engine.operators;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Recalling;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.function.Consumer;

/** Remembers a keyed source's rows, so that an update or a delete can take back exactly the row that it replaces. */
final class LastImages implements Operator, Recalling, Storing {
    private final String source;
    private final Images images;
    private final AbsentKeys absentKeys;
    private final PackBuilder changes;
    /** The keys that this position has added, less those it has deleted. */
    private long growth;

    LastImages(SourceSpec source, OperatorContext context) {
        this.source = source.name();
        this.images = new Images(source.key(), context);
        this.absentKeys = new AbsentKeys(images, context);
        this.changes = new PackBuilder(context.schema());
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        long position = out.moment().position();
        boolean inSnapshot = out.moment().snapshot(source).isPresent();
        // Rows are copied only from the first one that is more than the insert of a new key.
        int unchanged = 0;
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = images.key(rows, row);
            byte[] old = images.get(key);
            boolean deletes = rows.isRetraction(row);
            if (old != null && !deletes && inSnapshot && images.repeats(old, rows, row)) {
                images.touch(key, old, position);
                continue;
            }
            if (old != null) {
                images.takeBack(key, old, rows.cause(row), changes);
                growth--;
            }
            if (!deletes) {
                images.put(key, rows, row, position);
                growth++;
                if (old == null && unchanged == row) {
                    unchanged++;
                } else {
                    changes.putRow(rows, row);
                }
            } else if (old != null) {
                images.remove(key);
            }
        }
        out.emit(rows.slice(0, unchanged));
        if (changes.size() > 0) {
            out.emit(changes.build());
        }
    }

    @Override
    public void endPosition(Output out) {
        out.moment().snapshot(source).ifPresent(part -> absentKeys.endPart(part, growth, out));
        growth = 0;
    }

    @Override
    public boolean hasMore() {
        return absentKeys.isSweeping();
    }

    @Override
    public void resume(Output out) {
        absentKeys.sweepPage(out);
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        for (List<State.Entry> page = images.page(null, State.PAGE_ENTRIES);
                !page.isEmpty();
                page = images.page(page.get(page.size() - 1).key(), State.PAGE_ENTRIES)) {
            page.forEach(image -> images.takeBack(image.key(), image.value(), RowPack.NO_CAUSE, changes));
            sink.accept(changes.build().withRetractions(new boolean[page.size()]));
        }
    }

    @Override
    public List<Schema> layouts() {
        return List.of(images.layout(changes.schema()));
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        images.reshape(relayouts.get(0));
    }
}
