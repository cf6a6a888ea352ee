package dev.freshet.flink;

import dev.freshet.flink.state.PageStore;
import java.util.function.BiConsumer;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.util.function.RunnableWithException;
import org.jspecify.annotations.Nullable;

/**
 * A shard's pages in Flink's keyed state.
 *
 * @param selectShard makes the shard's key the current one
 */
record KeyedPageStore(MapState<Long, byte[]> map, Runnable selectShard) implements PageStore {
    @Override
    public byte @Nullable [] get(long number) {
        try {
            selectShard.run();
            return map.get(number);
        } catch (Exception e) {
            throw FlinkFailures.explain(e);
        }
    }

    @Override
    public void put(long number, byte[] bytes) {
        use(() -> map.put(number, bytes));
    }

    @Override
    public void remove(long number) {
        use(() -> map.remove(number));
    }

    @Override
    public void forEach(BiConsumer<Long, byte[]> action) {
        use(() -> map.entries().forEach(entry -> action.accept(entry.getKey(), entry.getValue())));
    }

    private void use(RunnableWithException work) {
        try {
            selectShard.run();
            work.run();
        } catch (Exception e) {
            throw FlinkFailures.explain(e);
        }
    }
}
