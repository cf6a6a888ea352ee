package dev.freshet.cli.predict;

import static dev.freshet.cli.predict.AmountText.number;
import static dev.freshet.cli.predict.AmountText.percent;
import static dev.freshet.cli.predict.AmountText.time;

import dev.freshet.adsa.forecast.Prediction;
import dev.freshet.adsa.forecast.Prediction.Queue;
import dev.freshet.adsa.forecast.Prediction.Stay;
import dev.freshet.adsa.forecast.Prediction.Tuning;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A prediction as rows and sentences. */
public record PredictionText(Prediction prediction) {
    private static final List<String> HEADINGS = List.of(
            "queue", "rows/s", "load", "rows measured", "Jackson", "refined", "time measured", "Jackson ", "refined ");
    private static final Schema FIGURES = Schema.parse(
            "kind: text",
            "name: text",
            "rows_per_second: double",
            "load: double",
            "measured_rows: double",
            "jackson_rows: double",
            "refined_rows: double",
            "measured_seconds: double",
            "jackson_seconds: double",
            "refined_seconds: double");

    /** What it rests on, and what it is for. */
    public List<String> heading() {
        Prediction.Basis measured = prediction.measured();
        return List.of(
                "Measured at " + number(measured.rowsPerSecond()) + " rows/s, over " + time(measured.seconds())
                        + " and " + number((double) measured.commits()) + " commits, until " + measured.at() + ".",
                "Jackson and refined are for " + number(prediction.rowsPerSecond()) + " rows/s (--scale "
                        + BigDecimal.valueOf(prediction.scale())
                                .stripTrailingZeros()
                                .toPlainString() + ").");
    }

    /** The queues, rounded and with units. */
    public RowPack table() {
        PackBuilder rows = new PackBuilder(new Schema(HEADINGS.stream()
                .map(heading -> new Field(heading, Type.TEXT, false))
                .toList()));
        for (Queue queue : queues()) {
            boolean named = queue.kind().equals("step") || queue.kind().equals("group");
            Stay measured = queue.measured();
            rows.add(
                    named ? queue.kind() + " " + queue.name() : queue.name(),
                    number(queue.rowsPerSecond()),
                    queue.kind().equals("sender") ? "" : percent(queue.load()),
                    measured.rows() == null ? "" : number(measured.rows()),
                    number(queue.jackson().rows()),
                    number(queue.refined().rows()),
                    measured.seconds() == null ? "" : time(measured.seconds()),
                    time(queue.jackson().seconds()),
                    time(queue.refined().seconds()));
        }
        return rows.build();
    }

    /** The queues, with all digits. */
    public RowPack figures() {
        PackBuilder rows = new PackBuilder(FIGURES);
        for (Queue queue : queues()) {
            rows.add(
                    queue.kind(),
                    queue.name(),
                    queue.rowsPerSecond(),
                    queue.load(),
                    queue.measured().rows(),
                    queue.jackson().rows(),
                    queue.refined().rows(),
                    queue.measured().seconds(),
                    queue.jackson().seconds(),
                    queue.refined().seconds());
        }
        return rows.build();
    }

    public List<String> conclusions() {
        List<String> lines = new ArrayList<>();
        lines.add("bottleneck  " + prediction.bottleneck() + ", with the rate at " + percent(prediction.load())
                + " of capacity");
        lines.add(
                "capacity    " + number(prediction.capacityRowsPerSecond()) + " rows/s, the highest sustainable rate");
        lines.add("freshness   " + freshness() + " (measured: mean "
                + time(prediction.measured().meanFreshnessSeconds()) + ", p99 "
                + time(prediction.measured().p99FreshnessSeconds()) + ")");
        if (prediction.groups().size() > 1) {
            prediction.groups().forEach(group -> lines.add(freshness(group)));
        }
        lines.add("catch-up    " + (prediction.catchUpSeconds() == null ? "never" : time(prediction.catchUpSeconds()))
                + ", after an outage of " + time(prediction.outageSeconds()));
        if (prediction.tuning() != null) {
            lines.add("target      " + tuning(prediction.tuning()));
        }
        return lines;
    }

    private String freshness() {
        return prediction.overloaded()
                ? "overloaded, so the backlog grows without bound"
                : "mean " + time(prediction.meanFreshnessSeconds()) + ", p99 " + time(prediction.p99FreshnessSeconds());
    }

    private static String freshness(Prediction.Group group) {
        return "            group " + group.name() + ": mean " + time(group.refinedSeconds()) + " (measured: "
                + time(group.measuredSeconds()) + ")";
    }

    private String tuning(Tuning tuning) {
        String target = "a mean of " + time(tuning.targetSeconds())
                + (prediction.groups().size() > 1 ? " in every group" : "");
        if (tuning.meanFreshnessSeconds() == null) {
            return target + " cannot be met: no block size or worker count keeps up with this rate";
        }
        return target + (tuning.met() ? " is met with " : " cannot be met; the best is ") + "a block size of "
                + number(tuning.blockRows()) + " rows (a linger of " + time(tuning.lingerSeconds()) + ") and "
                + tuning.workers() + (tuning.workers() == 1 ? " worker" : " workers") + ", for "
                + time(tuning.meanFreshnessSeconds());
    }

    private List<Queue> queues() {
        return Stream.concat(prediction.queues().stream(), Stream.of(prediction.total()))
                .toList();
    }
}
