package dev.freshet.warehouse.part;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import java.util.List;
import java.util.stream.Stream;

/** Folding for those who write a table outside any commit group. */
public final class FoldedParts {
    private FoldedParts() {}

    /** One net change for each key, in parts of a bounded size. */
    public static Stream<Part> fold(TableSpec table, List<RowPack> changes) {
        return PartCutter.cut(NetChangeFold.of(table, changes)).stream().map(NetChanges::toPart);
    }
}
