package dev.freshet.cli;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "rejects", description = "Lists the rejected rows, oldest first, each with its origin and reason.")
final class RejectsCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private ResultOptions result;

    RejectsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        WarehouseReader warehouse = new WarehouseReader(pipeline.read(terminal));
        result.print(sink -> warehouse.rejects(result.isTable() ? new ForPeople(sink) : sink), terminal.out());
        return ExitCode.DONE;
    }

    /** Leaves out the ids and positions, which would push the reason off a screen. */
    private record ForPeople(ResultSink sink) implements ResultSink {
        private static final List<String> SHOWN = List.of("origin", "step", "reason", "row_data");

        @Override
        public void columns(Schema schema) {
            sink.columns(schema.select(SHOWN));
        }

        @Override
        public void rows(RowPack rows) {
            sink.rows(rows.withColumns(
                    rows.schema().select(SHOWN),
                    SHOWN.stream().map(rows::column).toList()));
        }
    }
}
