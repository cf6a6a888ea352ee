package dev.freshet.regulator;

import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Turns batches into the changes of blocks, and keeps its buffers. For one thread at a time. */
final class BatchEncoder {
    private final String origin;
    private final List<Source> sources;
    private final List<ChangesBuilder> builders = new ArrayList<>();
    private final ChangesCodec codec = new ChangesCodec();

    /** The sources are by index, and another thread may add to them. */
    BatchEncoder(String origin, List<Source> sources) {
        this.origin = origin;
        this.sources = sources;
    }

    /** An encoder of the same sources, for another thread. */
    BatchEncoder another() {
        return new BatchEncoder(origin, sources);
    }

    /** The batch starts again. The bytes are spoiled by the next call. */
    ByteBuffer encode(RowBatch batch) {
        while (builders.size() < sources.size()) {
            Source source = sources.get(builders.size());
            builders.add(new ChangesBuilder(source.name(), origin, source.schema()));
        }
        batch.moveTo(builders::get);
        return codec.lend(builders.stream()
                .filter(rows -> rows.size() > 0)
                .map(ChangesBuilder::lend)
                .toList());
    }
}
