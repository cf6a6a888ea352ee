package dev.freshet.cli;

import dev.freshet.formats.output.RowWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command prints rows. */
final class ResultOptions {
    enum Format {
        TABLE,
        CSV,
        JSON
    }

    @Option(names = "--format", paramLabel = "table|csv|json", description = "Default: table.")
    private Format format = Format.TABLE;

    @Option(
            names = "--raw",
            description =
                    "In CSV, leaves text such as =1+1 as it is. Otherwise an apostrophe keeps a spreadsheet from running it.")
    private boolean raw;

    void print(Consumer<ResultSink> query, OutputStream out) throws IOException {
        Printer printer = new Printer(out);
        try {
            query.accept(printer);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        Objects.requireNonNull(printer.writer).finish();
    }

    private final class Printer implements ResultSink {
        private final OutputStream out;
        private @Nullable RowWriter writer;

        Printer(OutputStream out) {
            this.out = out;
        }

        @Override
        public void columns(Schema schema) {
            writer = switch (format) {
                case TABLE -> RowWriter.table(schema, out);
                case CSV -> raw ? RowWriter.csv(schema, out) : RowWriter.spreadsheetCsv(schema, out);
                case JSON -> RowWriter.json(out);
            };
        }

        @Override
        public void rows(RowPack rows) {
            try {
                Objects.requireNonNull(writer).write(rows);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
