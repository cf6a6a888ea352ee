package dev.freshet.engine.operators;

import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;

/** Remembers a keyed source's rows, so that an update or a delete can take back exactly the row that it replaces. */
final class LastImages implements Operator {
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
}
