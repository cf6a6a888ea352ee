package dev.freshet.warehouse.part;

import dev.freshet.records.block.Origins;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import java.util.ArrayList;
import java.util.List;

/** Changes to one table, at most one for each key, as a {@link Part} has them but not yet joined into single packs. */
public record NetChanges(
        TableSpec table, List<RowPack> deletes, List<RowPack> upserts, List<RowPack> inserts, Origins origins) {
    static NetChanges none(TableSpec table, Origins origins) {
        return new NetChanges(table, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), origins);
    }

    /** The same changes, whose causes are numbers in these origins. */
    public NetChanges from(Origins known) {
        return new NetChanges(table, deletes, upserts, inserts, known);
    }

    public Part toPart() {
        return new Part(
                table.name(),
                join(Part.keySchema(table), deletes),
                join(table.schema(), upserts),
                join(table.schema(), inserts),
                origins);
    }

    /** Each pack costs the database a statement, which is dearer than copying small packs into one. */
    private static RowPack join(Schema schema, List<RowPack> packs) {
        if (packs.isEmpty()) {
            return RowPack.empty(schema);
        } else if (packs.size() == 1 && packs.get(0).schema().equals(schema)) {
            return packs.get(0);
        }
        int rows = packs.stream().mapToInt(RowPack::size).sum();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            int index = i;
            Type type = schema.field(i).type();
            columns.add(Column.concat(
                    packs.stream().map(pack -> pack.column(index).as(type)).toList()));
        }
        int[] causes = new int[rows];
        int at = 0;
        for (RowPack pack : packs) {
            for (int row = 0; row < pack.size(); row++) {
                causes[at++] = pack.cause(row);
            }
        }
        return RowPack.of(schema, columns, rows).withCauses(causes);
    }
}
