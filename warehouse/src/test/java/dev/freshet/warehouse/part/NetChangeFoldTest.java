package dev.freshet.warehouse.part;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Limits;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.load.Samples;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NetChangeFoldTest {
    @Test
    void changesFoldByWhatTheirKeyWasAndWhatItBecomes() {
        RowPack first = Samples.pack(Samples.STOCK)
                .add("new", 1L)
                .add("fleeting", 1L)
                .retract("same", 1L)
                .retract("changed", 1L)
                .retract("gone", 1L)
                .add("same", 2L)
                .build();
        RowPack second = Samples.pack(Samples.STOCK)
                .retract("new", 1L)
                .add("new", 2L)
                .retract("fleeting", 1L)
                .retract("same", 2L)
                .add("same", 1L)
                .add("changed", null)
                .build();

        Part part = NetChangeFold.of(Samples.STOCK, List.of(first, second)).toPart();

        assertThat(part.deletes()).hasToString("[+[gone]]");
        assertThat(part.upserts()).hasToString("[+[changed, null]]");
        assertThat(part.inserts()).hasToString("[+[new, 2]]");
    }

    @Test
    void theLatestUpsertWinsAndKeysCompareExactly() {
        TableSpec table =
                Samples.table("t", TableSpec.Writes.UPSERTS, List.of("a", "b"), "a: text", "b: text", "n: int");
        RowPack rows = Samples.pack(table)
                .add("x", "", 1)
                .add("", "x", 2)
                .add("x", null, 3)
                .add("X", "", 4)
                .add("x", null, 5)
                .build();

        Part part = NetChangeFold.of(table, List.of(rows)).toPart();

        assertThat(Samples.rows(part.upserts())).extracting(row -> row.get(2)).containsExactly(1, 2, 4, 5);
        assertThat(part.size()).isEqualTo(4);
    }

    @Test
    void aGrandTotalIsOneRowWithNoKey() {
        TableSpec total = Samples.table("total", TableSpec.Writes.CHANGES, List.of(), "n: int");
        RowPack rows = Samples.pack(total).retract(1).add(2).retract(2).add(3).build();

        assertThat(NetChangeFold.of(total, List.of(rows)).toPart().upserts()).hasToString("[+[3]]");
        assertThat(NetChangeFold.of(total, List.of(rows.slice(0, 3))).toPart().deletes())
                .hasToString("[+[]]");
    }

    @Test
    void aLargePackOfAppendsIsNotCopied() {
        RowPack rows = Samples.sales(0, 60_000);

        assertThat(PartCutter.cut(NetChangeFold.of(Samples.SALES, List.of(rows))))
                .singleElement()
                .matches(changes -> changes.toPart().inserts().column(1).storage()
                        == rows.column(1).storage());
    }

    @Test
    void partsKeepToTheLimitsOnRowsAndBytesAndToTheOrderOfChanges() {
        TableSpec table = Samples.table("t", TableSpec.Writes.CHANGES, List.of("id"), "id: int", "note: text");
        PackBuilder rows = Samples.pack(table);
        IntStream.range(0, 12).forEach(id -> rows.add(-1 - id, "x".repeat(1 << 20)));
        IntStream.range(0, 150_000).forEach(id -> rows.retract(id, null));

        List<Part> parts = PartCutter.cut(NetChangeFold.of(table, List.of(rows.build()))).stream()
                .map(NetChanges::toPart)
                .toList();

        assertThat(parts).allSatisfy(part -> {
            assertThat(part.size()).isLessThanOrEqualTo(Limits.MAX_PACK_ROWS);
            assertThat(part.inserts().size()).isLessThanOrEqualTo(4);
        });
        List<Part> untilFirstInsert =
                parts.stream().takeWhile(part -> part.inserts().isEmpty()).toList();
        int deletes = parts.stream()
                .limit(untilFirstInsert.size() + 1L)
                .mapToInt(part -> part.deletes().size())
                .sum();
        assertThat(deletes).isEqualTo(150_000);
        assertThat(parts.stream().mapToInt(Part::size).sum()).isEqualTo(150_012);
    }
}
