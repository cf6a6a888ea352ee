package dev.freshet.flink.stage;

import dev.freshet.records.block.Reject;
import dev.freshet.records.block.RejectCodec;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What one task sends to another along a route, for one position.
 *
 * <pre>
 * parcel = version (1), route (unsigned), position, count, reject..., depth of ranks (unsigned), count, pack...
 * </pre>
 *
 * A pack has the route's columns and then the {@linkplain RowTags#columns tags}. There is at least one.
 */
record ShuffleParcel(ShuffleRoute route, InputPosition position, List<Reject> rejects, TaggedRows content) {
    private static final int VERSION = 1;
    private static final int DEEPEST_RANK = 1_000;

    byte[] encode() {
        List<Column> columns = new ArrayList<>(content.rows().columns());
        content.tags().columns().forEach(tag -> columns.add(Column.ofLongs(Type.BIGINT, tag, null)));
        RowPack all = content.rows()
                .withColumns(withTags(route.carried(), content.tags().columns().size()), columns);
        ByteWriter out = new ByteWriter(256 + all.size() * columns.size() * Integer.BYTES);
        position.write(out.writeByte(VERSION).writeUnsigned(route.number()));
        out.writeUnsigned(rejects.size());
        rejects.forEach(reject -> RejectCodec.write(reject, out));
        int packRows = Limits.maxPackRows(columns.size());
        int packs = Math.max(1, (all.size() + packRows - 1) / packRows);
        out.writeUnsigned(content.tags().ranks().length).writeUnsigned(packs);
        for (int pack = 0; pack < packs; pack++) {
            PackCodec.write(all.slice(pack * packRows, Math.min(all.size(), (pack + 1) * packRows)), out);
        }
        return out.toByteArray();
    }

    static ShuffleParcel decode(byte[] bytes, StageGraph layout) {
        ByteReader in = new ByteReader(bytes);
        in.readVersion(VERSION, "a parcel");
        ShuffleRoute route = layout.route(in.readCount(Integer.MAX_VALUE, "routes"));
        InputPosition position = InputPosition.read(in);
        List<Reject> rejects = new ArrayList<>();
        for (int left = in.readCount(in.remaining(), "rejects"); left > 0; left--) {
            rejects.add(RejectCodec.read(in));
        }
        int notes = RowTags.FIRST_RECALLED + layout.recalled().size();
        Schema schema = withTags(route.carried(), 1 + notes + in.readCount(DEEPEST_RANK, "ranks"));
        List<RowPack> packs = new ArrayList<>();
        for (int left = in.readCount(in.remaining(), "packs"); left > 0; left--) {
            packs.add(PackCodec.read(schema, in));
        }
        in.expectEnd();
        return new ShuffleParcel(
                route, position, rejects, split(TaggedRows.concatRows(schema, packs), route.carried(), notes));
    }

    private static TaggedRows split(RowPack all, Schema carried, int notes) {
        long[][] tags = new long[all.schema().size() - carried.size()][all.size()];
        for (int tag = 0; tag < tags.length; tag++) {
            Arrays.setAll(tags[tag], all.column(carried.size() + tag)::getLong);
        }
        return new TaggedRows(
                all.withColumns(carried, all.columns().subList(0, carried.size())),
                new RowTags(
                        tags[0],
                        Arrays.copyOfRange(tags, 1, 1 + notes),
                        Arrays.copyOfRange(tags, 1 + notes, tags.length)));
    }

    /** No column of a pipeline can have a name that starts with a line end. */
    private static Schema withTags(Schema carried, int tags) {
        List<Field> fields = new ArrayList<>(carried.fields());
        IntStream.range(0, tags).forEach(tag -> fields.add(new Field("\n" + tag, Type.BIGINT, false)));
        return new Schema(fields);
    }
}
