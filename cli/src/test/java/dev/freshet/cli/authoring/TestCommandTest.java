package dev.freshet.cli.authoring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestCommandTest {
    private static final String PIPELINE = """
            name: shop
            warehouse:
              url: ${NEVER_READ}
            sources:
              customers:
                key: [id]
                columns: {id: int, tier: text}
              sales:
                columns: {customer: int not null, amount: "decimal(6,2)"}
            steps:
              tiered:
                from: sales
                lookup: {in: customers, match: {customer: id}, take: [tier]}
              by_tier:
                from: tiered
                aggregate: {by: [tier], values: {revenue: sum(amount), sales: count(*)}}
            tables:
              customer: {from: customers}
              sale: {from: tiered}
              revenue: {from: by_tier}
            tests:
            """;

    @TempDir
    Path folder;

    @Test
    void rowsAndFilesArriveInTheOrderGiven() throws IOException {
        Files.writeString(folder.resolve("sales.csv"), "customer;amount\n1;2,5\n9;1\n");

        Invocation run = test("""
                a sale keeps the tier of its day:
                  given:
                    - customers: [{id: 1, tier: silver}, {id: 2}]
                      sales: sales.csv
                    - customers: [{id: 1, tier: gold}]
                      sales: [{customer: 1, amount: 4}, {customer: 2, amount: null}]
                    - customers: [{_op: delete, id: 1}, {_op: delete, id: 2}]
                  expect:
                    revenue: [{tier: gold, revenue: 4}, {tier: null}, {tier: silver, revenue: 2.5}]
                    customer: []
                  rejects: 1
                """);

        assertThat(run.exitedWith(0).out()).isEqualTo("ok    a sale keeps the tier of its day\n1 passed, 0 failed\n");
        assertThat(folder.resolve(".freshet")).doesNotExist();
    }

    @Test
    void aFailureShowsTheRowsThatDifferAndLaterTestsStartAfresh() throws IOException {
        Invocation run = test("""
                wrong:
                  given:
                    customers: [{id: 1, tier: gold}]
                    sales: [{customer: 1, amount: 4}, {customer: 1, amount: 4}, {customer: 7}]
                  expect:
                    revenue: [{tier: gold, revenue: 9}]
                    sale: []
                right:
                  given: {customers: [{id: 5}]}
                  expect: {customer: [{id: 5}]}
                """);

        assertThat(run.exitedWith(1).out().replace(folder + "/", ""))
                .startsWith("""
                FAIL  wrong
                      at shop.yaml:22
                      table revenue differs (rows expected: 1, found: 1)
                                      tier    revenue
                        - missing     "gold"  9.00
                        + unexpected  "gold"  8.00
                      table sale differs (rows expected: 0, found: 2)
                                         customer  amount  tier
                        + unexpected ×2  1         4.00    "gold"
                      rejects differ (expected: 0, found: 1)
                        shop.yaml:25: tiered:""")
                .endsWith("ok    right\n1 passed, 1 failed\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t: {given: {sale: []}, rejects: 0}                           | :22:15: no source "sale"; did you mean "sales"?
            t: {given: {}, expect: {revenu: []}}                         | no table "revenu"; did you mean "revenue"?
            t: {given: {}, expect: {sale: [{amont: 1}]}}                 | no column "amont" in sale; did you mean "amount"?
            t: {given: {sales: [{customer: x}]}, rejects: 1}             | customer: "x" is not a number
            t: {given: {sales: [{amount: 1}]}, rejects: 1}               | needs a value for "customer"
            t: {given: {sales: [{customer: 1, _op: delete}]}, rejects: 1} | delete needs a key
            t: {given: {}}                                               | checks nothing
            ''                                                           | has no tests
            """)
    void aMistakeInATestIsPointedAt(String tests, String message) throws IOException {
        assertThat(test(tests).failedWith(2)).contains(message);
    }

    @Test
    void theShopPassesItsOwnTests() {
        Invocation.of("test", Path.of(System.getProperty("freshet.root"), "examples/shop/pipeline.yaml"))
                .exitedWith(0);
    }

    private Invocation test(String tests) throws IOException {
        return Invocation.of("test", Files.writeString(folder.resolve("shop.yaml"), PIPELINE + tests.indent(2)));
    }
}
