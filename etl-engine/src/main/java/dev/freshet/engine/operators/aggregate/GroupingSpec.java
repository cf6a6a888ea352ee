package dev.freshet.engine.operators.aggregate;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.step.Algorithms;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Pacing;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.type.Field;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a step that groups rows has been told to do. It puts out its {@link #key}, and then its measures. */
record GroupingSpec(Input input, List<String> by, @Nullable WindowSpec window, List<AggregateColumn> measures) {

    static List<String> key(List<String> by, @Nullable WindowSpec window) {
        return window == null
                ? by
                : Stream.concat(by.stream(), WindowSpec.BOUNDS.stream()).toList();
    }

    List<String> key() {
        return key(by, window);
    }

    /** {@code algorithm} is the setting that forces one for offline runs. */
    Blueprint blueprint(Optional<Setting> algorithm) {
        Blueprint blueprint = Blueprint.over(input).suppressesAll().reads(by);
        by.forEach(name -> blueprint.carries(input.schema().field(name), input, name));
        if (window != null) {
            List<String> time = List.of(window.time().name());
            WindowSpec.BOUNDS.forEach(name -> blueprint
                    .creates(new Field(name, window.boundType(), false), time)
                    .defines(name, name));
            blueprint.reads(time);
            window.latenessMicros()
                    .ifPresent(micros -> blueprint.allowsLateness(Duration.of(micros, ChronoUnit.MICROS)));
        }
        for (AggregateColumn measure : measures) {
            blueprint
                    .creates(measure.field(), measure.inputColumns())
                    .defines(measure.name(), measure.call().meaning());
            if (measure.canFail()) {
                blueprint.reads(measure.inputColumns());
            }
        }
        boolean closes = window != null && window.closes();
        return blueprint
                .changing(input.shape().changing() || !measures.isEmpty())
                .keyedBy(key())
                .keeps(closes ? Keeping.OPAQUE : Keeping.DERIVED)
                .ignoresHistory(window == null && measures.stream().noneMatch(AggregateColumn::canFail))
                .offline(new Algorithms(blockingAlgorithms(), algorithm))
                .paced(Pacing.IRREGULAR)
                // All groups share one event clock, so windows that close cannot be split.
                .remembers(this::memory, closes ? List.of() : by)
                .runs(this::newOperator);
    }

    /** The blocking algorithms do not support windows. */
    private List<Algorithms.Blocking> blockingAlgorithms() {
        return window != null
                ? List.of()
                : List.of(
                        new Algorithms.Blocking(
                                "hybrid",
                                (context, scratch) ->
                                        new SortedAggregation(this, scratch.bufferBytes(), context, scratch)),
                        new Algorithms.Blocking(
                                "sort", (context, scratch) -> new SortedAggregation(this, 0, context, scratch)));
    }

    private Operator newOperator(OperatorContext context) {
        AggregateOperator aggregation = new AggregateOperator(this, context);
        if (window == null) {
            return aggregation;
        }
        return window.closes()
                ? new ClosingWindows(window, aggregation, input.shape().changing(), context)
                : new OpenWindows(window, aggregation, context);
    }

    private String memory(Set<String> wanted) {
        String counted = measures.stream()
                .filter(measure -> measure.countsValues(input.shape().changing()))
                .map(AggregateColumn::name)
                .filter(wanted::contains)
                .collect(joining(", "));
        return "the totals of each group"
                + (window == null ? "" : window.closes() ? " in an open window" : " in every window")
                + (counted.isEmpty() ? "" : ", and all values for " + counted);
    }
}
