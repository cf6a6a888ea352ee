package dev.freshet.engine.operators.row;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Results;
import dev.freshet.engine.Scenario;
import dev.freshet.engine.flow.driver.StoredStep;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.HeapStateStore;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.EngineSettings.Policy;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnnestStepTest {
    private static final String ORDERS = """
            sources: {orders: {key: [id], columns: {id: int, items: json}}}
            steps:
              each: {from: orders, unnest: {array: items, as: item, index: line}}
              lines: {from: each, select: [id, line, item]}
            tables: {lines: {from: lines}}
            """;

    @Test
    void updatesAndDeletesTakeBackWhatWasPutOut(@TempDir Path scratch) throws InterruptedException {
        Scenario scenario = Scenario.of(ORDERS)
                .together(
                        insert("orders", 1, "[{\"a\": \"],\"}, [2, 3], null]"),
                        insert("orders", 2, "[]"),
                        insert("orders", 3, "[7, 7]"),
                        insert("orders", 4, "null"),
                        insert("orders", 5))
                .each(insert("orders", 1, "[\"x\"]"), delete("orders", 3));
        Results results = scenario.run();

        assertThat(scenario.plan().tableSpecs().get(0).key()).containsExactly("id", "line");
        assertThat(results.changes("lines"))
                .containsExactly(
                        "+1|1|{\"a\":\"],\"}",
                        "+1|2|[2,3]",
                        "+1|3|null",
                        "+3|1|7",
                        "+3|2|7",
                        "-1|1|{\"a\":\"],\"}",
                        "-1|2|[2,3]",
                        "-1|3|null",
                        "+1|1|\"x\"",
                        "-3|1|7",
                        "-3|2|7");
        assertThat(results.rejects()).isEmpty();
        scenario.requireSameOffline(
                results, Scenario.settings(Policy.MINIMUM_COST, 1, 2, 1 << 20), 1 << 26, scratch, "");
    }

    @Test
    void whatIsNoArrayIsRejectedUntilItIsMended() {
        Results results = Scenario.of(ORDERS.replace("items: json", "items: text"))
                .together(insert("orders", 1, "{\"a\":1}"), insert("orders", 2, "[1,"), insert("orders", 3, "[3]"))
                .each(insert("orders", 1, "[1]"))
                .run();

        assertThat(results.table("lines")).containsExactlyInAnyOrder("1|1|1", "3|1|3");
        assertThat(results.rejects()).extracting(Reject::origin).containsExactly("orders.csv:1", "orders.csv:2");
        assertThat(results.rejects().get(0).reason()).endsWith("is not an array");
        assertThat(results.rejects().get(1).reason()).contains("is not JSON");
    }

    @Test
    void arraysWithinArraysAreSummedWithNoIndex() {
        Results results = Scenario.of("""
                        sources: {orders: {key: [id], columns: {id: int, body: json}}}
                        steps:
                          boxes: {from: orders, unnest: {array: "json_query(body, '$.boxes')", as: box}}
                          parts: {from: boxes, unnest: {array: box, as: part}}
                          total: {from: parts, aggregate: {values: {sum: "sum(cast(json_value(part, '$') as int))"}}}
                        tables: {total: {from: total}}
                        """)
                .each(
                        insert("orders", 1, "{\"boxes\":[[1,1],[],[20]]}"),
                        insert("orders", 2, "{}"),
                        insert("orders", 3, "{\"boxes\":[[300]]}"),
                        insert("orders", 1, "{\"boxes\":[[1],[1]]}"))
                .run();

        assertThat(results.table("total")).containsExactly("302");
    }

    @Test
    void aLargeArrayThatManyRowsShareComesInSmallPacks() {
        Plan plan = Scenario.plan(ORDERS);
        PlanNode step = plan.nodes().get(1);
        String array = IntStream.range(0, 50)
                .mapToObj(i -> '"' + "x".repeat(100_000) + '"')
                .collect(joining(",", "[", "]"));
        Schema schema = step.input(0).shape().schema();
        List<Column> columns = schema.fields().stream()
                .map(field -> Column.constant(field.type(), field.name().equals("items") ? array : null, 4))
                .toList();
        List<Integer> packRows = new ArrayList<>();

        new StoredStep(step, new HeapStateStore(), ZoneOffset.UTC)
                .showingRejects(new Moment(LogEntry.tick(1, 0)), rows -> packRows.add(rows.size()), reject -> {})
                .feed(0, RowPack.of(schema, columns, 4));

        assertThat(packRows).allMatch(rows -> rows <= 11);
        assertThat(packRows.stream().mapToInt(rows -> rows).sum()).isEqualTo(200);
    }

    @Test
    void mistakesAreNamed() {
        assertThatThrownBy(() -> Scenario.plan(ORDERS.replace("array: items", "array: id")))
                .hasMessageContaining("expected JSON, but id is of type int");
        assertThatThrownBy(() -> Scenario.plan(ORDERS.replace("index: line", "index: item")))
                .hasMessageContaining("two columns would be named");
    }
}
