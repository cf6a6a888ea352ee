package dev.freshet.engine.operators.dimension;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.plan.Plan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random changes to customers and sales leave the tables that {@link ShopModel} works out. */
class RandomHistoriesTest {
    private static final int HISTORIES = Integer.getInteger("freshet.histories", 30);
    private static final int FAR_FUTURE = 13_000;
    private static final String[] WORDS = {null, "a", "b", "b"};

    @ParameterizedTest
    @CsvSource({"reject, true", "reject, false", "keep, true", "keep, false", "infer, true", "infer, false"})
    void dimensionAndLookupAgreeWithAPlainModel(String missing, boolean timed) {
        Plan plan = Scenario.plan("""
                sources:
                  customers: {key: [id], columns: {id: int, tier: text, city: text, changed: date}}
                  sales: {key: [id], columns: {id: int, buyer: bigint, sold: date}}
                steps:
                  versions: {from: customers, dimension: {surrogate_key: sk, time: changed, history: [tier]}}
                  found: {from: sales, lookup: {in: versions, match: {buyer: id}, take: [sk, tier, city], missing: %s%s}}
                  facts: {from: found, select: [id, sk, tier, city]}
                tables: {versions: {from: versions}, facts: {from: facts}}
                """.formatted(missing, timed ? ", at: sold" : ""));
        for (int seed = 0; seed < HISTORIES; seed++) {
            Scenario scenario = new Scenario(plan);
            ShopModel model = new ShopModel(missing, timed);
            Random random = new Random(seed * 7919L);
            for (int position = 0; position < 12; position++) {
                List<Scenario.Change> changes = new ArrayList<>();
                for (int left = random.nextInt(4); left > 0; left--) {
                    changes.add(customerChange(model, random));
                }
                for (int left = 1 + random.nextInt(4); left > 0; left--) {
                    changes.add(saleChange(model, random));
                }
                scenario.together(changes.toArray(Scenario.Change[]::new));
                if (random.nextInt(4) > 0) {
                    scenario.tickAfter(Duration.ofDays(1));
                    model.nextDay();
                }
            }
            try {
                Results results = scenario.run();
                assertThat(results.table("versions")).containsExactlyInAnyOrderElementsOf(model.versions());
                assertThat(results.table("facts")).containsExactlyInAnyOrderElementsOf(model.facts());
                assertThat(results.rejects()).hasSize(model.rejects());
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private static Scenario.Change customerChange(ShopModel model, Random random) {
        int id = random.nextInt(3);
        int day = (random.nextInt(8) == 0 ? FAR_FUTURE : model.today()) - random.nextInt(3);
        if (random.nextInt(4) == 0) {
            model.deleteCustomer(id, day);
            return delete("customers", id, null, null, ShopModel.date(day));
        }
        String tier = WORDS[random.nextInt(WORDS.length)];
        String city = WORDS[random.nextInt(WORDS.length)];
        model.putCustomer(id, tier, city, day);
        return insert("customers", id, tier, city, ShopModel.date(day));
    }

    private static Scenario.Change saleChange(ShopModel model, Random random) {
        int id = random.nextInt(10);
        if (random.nextInt(5) == 0) {
            model.deleteSale(id);
            return delete("sales", id);
        }
        int buyer = (id + random.nextInt(2)) % 4;
        int day = id - random.nextInt(4);
        model.putSale(id, buyer, day);
        return insert("sales", id, buyer, ShopModel.date(day));
    }
}
