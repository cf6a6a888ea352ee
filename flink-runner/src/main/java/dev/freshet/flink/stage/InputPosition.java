package dev.freshet.flink.stage;

import dev.freshet.records.block.Block;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.ArrayList;
import java.util.List;

/**
 * One place in the job's input, which the reader numbers as a log would.
 *
 * @param endsTransaction whether a commit may end here
 * @param last whether the input has ended with it
 * @param origins one for each source that has changes here; none in a clock tick
 */
public record InputPosition(
        long number, long stagedMicros, boolean endsTransaction, boolean last, List<Origin> origins) {
    /** A source, and the file or sender that its changes came from. */
    public record Origin(String source, String name) {}

    static InputPosition read(ByteReader in) {
        long number = in.readUnsigned();
        long stagedMicros = in.readLong();
        boolean endsTransaction = in.readBoolean();
        boolean last = in.readBoolean();
        List<Origin> origins = new ArrayList<>();
        for (int left = in.readCount(Block.MAX_SOURCES, "sources"); left > 0; left--) {
            origins.add(new Origin(in.readString(), in.readString()));
        }
        return new InputPosition(number, stagedMicros, endsTransaction, last, origins);
    }

    void write(ByteWriter out) {
        out.writeUnsigned(number)
                .writeLong(stagedMicros)
                .writeBoolean(endsTransaction)
                .writeBoolean(last);
        out.writeUnsigned(origins.size());
        origins.forEach(origin -> out.writeString(origin.source()).writeString(origin.name()));
    }
}
