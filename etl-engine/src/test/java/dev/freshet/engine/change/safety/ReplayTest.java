package dev.freshet.engine.change.safety;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Scenario;
import dev.freshet.records.block.Instruction;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    private static final String ORDERS = """
            sources: {orders: {key: [id], columns: {id: int, amount: int}}}
            steps:
              checked: {from: orders, check: {large: amount > 100}}
              total: {from: checked, aggregate: {values: {amount: sum(amount), n: count(*)}}}
            tables: {total: {from: total}, good: {from: checked}, every: {from: orders}}
            """;

    private static final String SALES = """
            sources:
              shops: {key: [id], columns: {id: int, city: text}}
              sales: {%s columns: {n: int, shop: int}}
            steps:
              placed: {from: sales, lookup: {in: shops, match: {shop: id}, take: [city]}}
              numbered: {from: placed, surrogate_key: {column: turn, of: [n]}}
              checked: {from: numbered, check: {known: "city <> 'Atlantis'"}}
            tables: {facts: {from: checked}, raw: {from: sales}}
            """;

    @TempDir
    Path scratch;

    @Test
    void aRowThatWasUpdatedAfterItsCheckWasLoosenedIsSupersededAndCountsOnce() {
        Lifetime shop = new Lifetime(ORDERS, scratch)
                .send(insert("orders", 1, 10), insert("orders", 2, 20), insert("orders", 3, 300));

        shop.apply(ORDERS.replace("> 100", "> 0"));
        shop.send(insert("orders", 1, 11)).replay().replay();

        assertThat(shop.table("total")).containsExactly("331,3");
        assertThat(shop.rejects()).containsExactly("superseded {id:1,amount:10}", "replayed {id:2,amount:20}");
        assertThat(shop.send(delete("orders", 2)).table("total")).containsExactly("311,2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "key: [n],"})
    void rowsGoInAgainAtTheirOwnStepInTheirOrder(String key) {
        Lifetime shop = new Lifetime(SALES.formatted(key), scratch)
                .send(insert("sales", 9, 1), insert("sales", 8, 2), insert("sales", 7, 3))
                .send(insert("sales", 6, 1))
                .send(insert("shops", 1, "Oslo"), insert("shops", 3, "Atlantis"))
                .replay();

        assertThat(shop.table("facts")).containsExactly("6,1,Oslo,3", "9,1,Oslo,1");
        assertThat(shop.table("raw")).hasSize(4);
        assertThat(shop.rejects())
                .containsExactlyInAnyOrder(
                        "replayed {n:9,shop:1}",
                        "open {n:8,shop:2}",
                        "replayed {n:7,shop:3}",
                        "replayed {n:6,shop:1}",
                        "open {n:7,shop:3,city:Atlantis,turn:2}");
    }

    @Test
    void aDiscardedRowStaysOutAndCanStillBeTakenBack() {
        Lifetime shop = new Lifetime(ORDERS, scratch).send(insert("orders", 1, 10));
        shop.instruct(new Instruction.Replay(Optional.of("checked"), 0, true, true));

        shop.apply(ORDERS.replace("> 100", "> 0"));
        shop.replay().send(delete("orders", 1));

        assertThat(shop.table("total")).containsExactly(",0");
        assertThat(shop.rejects()).containsExactly("discarded {id:1,amount:10}");
    }

    @Test
    void aLongReplayGoesOnFromEntryToEntry() {
        String pipeline = ORDERS.replace("key: [id], ", "");
        int rows = Instruction.Replay.MOST_ROWS + 500;
        Lifetime shop = new Lifetime(pipeline, scratch)
                .send(IntStream.range(0, rows)
                        .mapToObj(id -> insert("orders", id, 1))
                        .toArray(Scenario.Change[]::new));
        shop.apply(pipeline.replace("> 100", "> 0"));
        List<Instruction> entries = new Instruction.Replay(Optional.empty(), 0, false, true).spreadOver(rows);

        assertThat(shop.instruct(entries.get(0)).table("good").size()).isLessThan(rows);
        assertThat(shop.instruct(entries.get(1)).table("total")).containsExactly(rows + "," + rows);
    }

    @Test
    void afterAnyEditsOfACheckAndAReplayTotalsAreThoseOfTheCurrentRows() {
        for (int seed = 0; seed < 40; seed++) {
            Random random = new Random(seed);
            Lifetime shop = new Lifetime(ORDERS, scratch).inPacksOf(1 + random.nextInt(8));
            for (int round = 0; round < 12; round++) {
                shop.send(Stream.generate(() -> random.nextInt(5) == 0
                                ? delete("orders", random.nextInt(6))
                                : insert("orders", random.nextInt(6), 50 * random.nextInt(5)))
                        .limit(1 + random.nextInt(8))
                        .toArray(Scenario.Change[]::new));
                if (random.nextInt(3) == 0) {
                    shop.apply(
                            ORDERS.replace("> 100", "> " + 50 * random.nextInt(5)),
                            new ChangePermissions(Set.of(), Set.of(), true));
                } else if (random.nextInt(3) == 0) {
                    shop.replay();
                }
            }
            shop.apply(ORDERS.replace("> 100", ">= 0"));
            shop.replay();

            assertThat(shop.table("good")).as("seed %d", seed).isEqualTo(shop.table("every"));
            assertThat(shop.table("total").get(0))
                    .as("seed %d", seed)
                    .endsWith("," + shop.table("every").size());
            assertThat(shop.rejects()).as("seed %d", seed).noneMatch(reject -> reject.startsWith("open"));
        }
    }
}
