package dev.freshet.flink;

import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.StageGraph;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.PrimitiveArrayTypeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/** Parcels as Flink's records: the stage that one is for, a key that Flink sends to the right task, and the bytes. */
final class ParcelRecords {
    static final TypeInformation<Tuple3<Integer, Integer, byte[]>> TYPE =
            Types.TUPLE(Types.INT, Types.INT, PrimitiveArrayTypeInfo.BYTE_PRIMITIVE_ARRAY_TYPE_INFO);

    private ParcelRecords() {}

    /** By shard, a key that falls into the key group of the same number. */
    static int[] keys(int shards) {
        int[] keys = new int[shards];
        for (int key = 1, missing = shards; missing > 0; key++) {
            int shard = KeyGroupRangeAssignment.assignToKeyGroup(key, shards);
            if (keys[shard] == 0) {
                keys[shard] = key;
                missing--;
            }
        }
        return keys;
    }

    static ParcelTransport through(StageGraph layout, Consumer<Tuple3<Integer, Integer, byte[]>> output) {
        List<int[]> keysOfTasks = layout.stages().stream()
                .map(stage -> {
                    int[] keys = keys(stage.shards());
                    return IntStream.range(0, stage.tasks())
                            .map(task -> keys[stage.shardsOf(task)[0]])
                            .toArray();
                })
                .toList();
        return (stage, task, parcel) ->
                output.accept(Tuple3.of(stage.number(), keysOfTasks.get(stage.number())[task], parcel));
    }
}
