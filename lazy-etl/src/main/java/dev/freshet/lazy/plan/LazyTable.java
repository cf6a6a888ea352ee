package dev.freshet.lazy.plan;

import dev.freshet.lazy.format.Format.Axis;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table that queries may name, such as {@code mseed.dataview}.
 *
 * @param columns folded, in order
 * @param dataColumns those whose values only extraction gives. A table of metadata has none
 * @param metadataRelation the relation that has its other columns and its axis's bounds, for a table with data a row a record
 */
public record LazyTable(
        String format,
        List<String> columns,
        Set<String> dataColumns,
        String metadataRelation,
        boolean hasData,
        @Nullable Axis axis) {}
