package dev.freshet.engine.operators.join;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JoinStepTest {
    private static final String SOURCES = """
            sources:
              sales: {key: [id], columns: {id: int not null, shop_id: int}}
              shops: {key: [id], columns: {id: 'decimal(10,2)', shop: text not null}}
            """;

    private static Scenario shops(String kind, String steps, String table) {
        return Scenario.of(SOURCES + """
                steps:
                  joined: {from: sales, join: {with: shops, match: {shop_id: id}, kind: %s}}
                  %s
                tables: {out: {from: %s}}
                """.formatted(kind, steps, table));
    }

    @Test
    void aSaleOutlivesItsShop() {
        Results results = shops("left", "", "joined")
                .together(insert("sales", 1, 5), insert("sales", 2, 6), insert("sales", 3))
                .together(insert("shops", 5, "Quay"), insert("shops", 6, "Mill"), insert("shops", 5, "Quayside"))
                .each(delete("shops", 5))
                .run();
        assertThat(results.table("out")).containsExactlyInAnyOrder("1|5|NULL", "2|6|Mill", "3|NULL|NULL");
    }

    @Test
    void anUpdateOfTheRightSideLeavesAsUpdatesWithNoNullsInBetween() {
        Results results = shops("left", "", "joined")
                .together(insert("sales", 1, 5), insert("sales", 2, 5), insert("shops", 5, "Quay"))
                .each(insert("shops", 5, "Quay"), insert("shops", 5, "Mill"))
                .run();
        assertThat(results.changes("out"))
                .containsExactly("+1|5|Quay", "+2|5|Quay", "-1|5|Quay", "+1|5|Mill", "-2|5|Quay", "+2|5|Mill");
    }

    @Test
    void numbersMatchByValueAndNullMatchesNothing() {
        Results results = shops("inner", "", "joined")
                .each(insert("shops", "5.00", "Quay"), insert("shops", "0.06", "Mill"), insert("shops", null, "None"))
                .each(insert("sales", 1, 5), insert("sales", 2, 6), insert("sales", 3))
                .run();
        assertThat(results.table("out")).containsExactly("1|5|Quay");
    }

    @Test
    void aChangeToAColumnThatNothingReadsPutsOutNothing() {
        Results results = shops("inner", "ids: {from: joined, select: [id]}", "ids")
                .each(insert("shops", 5, "Quay"), insert("sales", 1, 5), insert("shops", 5, "Mill"))
                .run();
        assertThat(results.changes("out")).containsExactly("+1");
    }

    @Test
    void oneChangeReachesMorePartnersThanAPageHolds() {
        Scenario scenario = shops("inner", "", "joined");
        scenario.together(
                IntStream.range(0, 512).mapToObj(id -> insert("sales", id, 5)).toArray(Scenario.Change[]::new));
        assertThat(scenario.each(insert("shops", 5, "Quay")).run().table("out")).hasSize(512);
    }

    @Test
    void rowsThatOnlyAccumulateKeepTheirDuplicates() {
        Results results = Scenario.of("""
                        sources: {a: {columns: {k: int}}, b: {columns: {k: bigint, v: text}}}
                        steps: {joined: {from: a, join: {with: b, match: {k: k}}}}
                        tables: {out: {from: joined}}
                        """)
                .each(insert("a", 1), insert("a", 1), insert("b", 1, "x"), insert("b", 1, "x"), insert("a", 1))
                .run();
        assertThat(results.table("out")).hasSize(6).containsOnly("1|x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            with: shops, match: {shop_id: shop}            | 4:63: "shop_id" is of type int and "shop" of type text
            with: shops, match: {shop: id}                 | 4:54: no column "shop" in sales
            with: shops, match: {}                         | 4:53: name at least one pair
            with: shop, match: {id: id}                    | 4:39: no source or step "shop"
            with: sales, match: {id: id}                   | 4:39: both sales and sales have a column "shop_id"
            with: shops, match: {id: id}, kind: full       | 4:69: "full" is not a choice here
            with: shops                                    | 4:32: the key "match" is missing
            """)
    void wrongSettingsAreRefusedWithTheirPlace(String settings, String message) {
        assertThatThrownBy(() -> Scenario.plan(
                        SOURCES + "steps: {a: {from: sales, join: {" + settings + "}}}\ntables: {t: {from: a}}"))
                .hasMessageStartingWith("test.yaml:" + message);
    }
}
