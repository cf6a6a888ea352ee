package dev.freshet.regulator;

import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of any sources on their way to becoming a block. It keeps its buffers, so a row allocates nothing. */
final class Batch {
    /** Large enough that a block's fixed costs vanish, and small enough to stay in the processor's cache. */
    private static final long FULL_BYTES = 512 << 10;
    /** What a row's notes take. Counting them also keeps the rows within a pack's limit. */
    private static final int NOTE_BYTES = 24;

    private final String origin;
    private final List<Source> sources = new ArrayList<>();
    private @Nullable ChangesBuilder[] bySource = new ChangesBuilder[0];
    private long bytes;

    Batch(String origin) {
        this.origin = origin;
    }

    ChangesBuilder rowsOf(Source source) {
        if (source.index() >= bySource.length) {
            bySource = Arrays.copyOf(bySource, source.index() + 1);
        }
        ChangesBuilder rows = bySource[source.index()];
        if (rows == null) {
            rows = new ChangesBuilder(source.name(), origin, source.schema());
            bySource[source.index()] = rows;
            sources.add(source);
        }
        return rows;
    }

    void countRow(long valueBytes) {
        bytes += valueBytes + NOTE_BYTES;
    }

    long sizeInBytes() {
        return bytes;
    }

    boolean isEmpty() {
        return bytes == 0;
    }

    boolean isFull() {
        return bytes >= FULL_BYTES;
    }

    void moveTo(Batch other) {
        for (int i = 0; i < sources.size(); i++) {
            ChangesBuilder rows = rowsOf(sources.get(i));
            if (rows.size() > 0) {
                other.rowsOf(sources.get(i)).putAll(rows);
                rows.clear();
            }
        }
        other.bytes += bytes;
        bytes = 0;
    }

    /** The rows so far. The batch starts again. */
    List<Changes> cut() {
        bytes = 0;
        return sources.stream()
                .map(this::rowsOf)
                .filter(rows -> rows.size() > 0)
                .map(ChangesBuilder::build)
                .toList();
    }

    void clear() {
        sources.forEach(source -> rowsOf(source).clear());
        bytes = 0;
    }
}
