package dev.freshet.lazy.format;

import dev.freshet.records.pack.RowPack;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Rows that come a pack at a time. */
public interface Packs extends Closeable {
    static Packs of(@Nullable RowPack only) {
        return new Packs() {
            private @Nullable RowPack left = only;

            @Override
            public @Nullable RowPack next() {
                RowPack pack = left;
                left = null;
                return pack;
            }
        };
    }

    /** The next pack, or null at the end. */
    @Nullable
    RowPack next() throws IOException;

    @Override
    default void close() throws IOException {}
}
