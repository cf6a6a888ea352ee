package dev.freshet.cli.query;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.deploy.WarehouseReader;
import dev.freshet.cli.console.Terminal;
import dev.freshet.cli.options.ResultOptions;
import dev.freshet.pipeline.Units;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which rejects a command is about, and how it shows them. */
final class RejectChoice {
    /** Leaves out the ids and positions, which would push the reason off a screen. */
    private static final List<String> FOR_PEOPLE = List.of("origin", "step", RejectsTable.STATUS, "reason", "row_data");

    @Option(names = "--step", paramLabel = "NAME", description = "Only those of this source, step or table.")
    private @Nullable String step;

    @Option(
            names = "--since",
            paramLabel = "TIME|DURATION",
            description = "Only those rejected since then, as in 2026-02-03T09:00:00Z or 2h.")
    private @Nullable String since;

    @Option(
            names = "--summary",
            description = "Shows how many there are for each step and kind of reason, in place of the rows.")
    private boolean summary;

    @Mixin
    private ResultOptions result;

    /** The rejects of a deployment that the options choose. */
    record Chosen(Deployment deployment, Optional<String> step, long sinceMicros) {
        /** Gives them to the sink, oldest first. */
        void read(ResultSink sink, BiPredicate<RowPack, Integer> further) {
            new WarehouseReader(deployment).rejects(new ResultSink() {
                @Override
                public void columns(Schema schema) {
                    sink.columns(schema);
                }

                @Override
                public void rows(RowPack rows) {
                    sink.rows(rows.select(IntStream.range(0, rows.size())
                            .filter(row -> has(rows, row) && further.test(rows, row))
                            .toArray()));
                }
            });
        }

        boolean has(RowPack rows, int row) {
            return rows.column("rejected_at").getLong(row) >= sinceMicros
                    && step.map(rows.column("step").getString(row)::equals).orElse(true);
        }
    }

    Chosen in(Deployment deployment) {
        return new Chosen(
                deployment,
                Optional.ofNullable(step),
                since == null
                        ? Long.MIN_VALUE
                        : micros(since, deployment.pipeline().zone()));
    }

    boolean asksForSummary() {
        return summary;
    }

    void print(Chosen rejects, BiPredicate<RowPack, Integer> further, Terminal terminal) throws IOException {
        result.print(
                sink -> {
                    if (summary) {
                        RejectSummary counts = new RejectSummary();
                        rejects.read(counts, further);
                        counts.giveTo(sink);
                    } else {
                        rejects.read(result.isTable() ? new ForPeople(sink) : sink, further);
                    }
                },
                terminal);
    }

    private static long micros(String text, ZoneId zone) {
        try {
            if (text.matches("[0-9][0-9_.]* ?[a-z]+")) {
                return Times.truncatedMicros(Instant.now().minus(Units.duration(text)));
            }
            ColumnBuilder time = new ColumnBuilder(Type.INSTANT, 1);
            new TextParser(zone).append(text, time);
            return time.build().getLong(0);
        } catch (IllegalArgumentException | BadValueException e) {
            throw new FreshetException(
                    Fault.USAGE,
                    "--since takes a time such as 2026-02-03T09:00:00Z, or a duration such as 2h, not "
                            + Messages.quote(text),
                    e);
        }
    }

    private record ForPeople(ResultSink sink) implements ResultSink {
        @Override
        public void columns(Schema schema) {
            sink.columns(schema.select(FOR_PEOPLE));
        }

        @Override
        public void rows(RowPack rows) {
            sink.rows(rows.withColumns(
                    rows.schema().select(FOR_PEOPLE),
                    FOR_PEOPLE.stream().map(rows::column).toList()));
        }
    }
}
