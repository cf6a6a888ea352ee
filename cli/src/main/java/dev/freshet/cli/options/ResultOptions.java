package dev.freshet.cli.options;

import dev.freshet.cli.console.Terminal;
import dev.freshet.formats.output.ResultWriter;
import dev.freshet.formats.parquet.ParquetWriter;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command prints rows. */
public final class ResultOptions {
    enum Format {
        TABLE,
        CSV,
        JSON,
        PARQUET
    }

    @Option(names = "--format", paramLabel = "table|csv|json|parquet", description = "Default: table.")
    private Format format = Format.TABLE;

    @Option(
            names = "--raw",
            description =
                    "In CSV, leaves text such as =1+1 as it is. Otherwise an apostrophe keeps a spreadsheet from running it.")
    private boolean raw;

    public boolean isTable() {
        return format == Format.TABLE;
    }

    public boolean isJson() {
        return format == Format.JSON;
    }

    /** {@link #print} checks this too. A command that changes something before it prints calls it first. */
    public void requirePrintable(Terminal terminal) {
        if (format == Format.PARQUET && terminal.isOutScreen()) {
            throw new FreshetException(
                    Fault.USAGE,
                    "Parquet is not text, and would garble the terminal; add > FILE.parquet to the command");
        }
    }

    public void print(Consumer<ResultSink> query, Terminal terminal) throws IOException {
        requirePrintable(terminal);
        try (Printer printer = new Printer(terminal.out())) {
            query.accept(printer);
            Objects.requireNonNull(printer.writer).finish();
        } catch (UncheckedIOException e) {
            failUnlessReaderLeft(Objects.requireNonNull(e.getCause()));
        } catch (IOException e) {
            failUnlessReaderLeft(e);
        }
    }

    /** A reader such as {@code head} closes the pipe when it has seen enough, which is no failure. */
    private static void failUnlessReaderLeft(IOException failure) throws IOException {
        if (!Objects.equals(failure.getMessage(), brokenPipeMessage())) {
            throw new FreshetException(
                    Fault.ENVIRONMENT, "cannot write the result: " + Messages.reason(failure), failure);
        }
    }

    /** Java tells a broken pipe only by a message in the machine's language, so this breaks one to learn it. */
    private static @Nullable String brokenPipeMessage() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return null;
        } catch (IOException broken) {
            return broken.getMessage();
        }
    }

    private final class Printer implements ResultSink, AutoCloseable {
        private final OutputStream out;
        private @Nullable ResultWriter writer;

        Printer(OutputStream out) {
            this.out = out;
        }

        @Override
        public void columns(Schema schema) {
            writer = switch (format) {
                case TABLE -> ResultWriter.table(schema, out);
                case CSV -> raw ? ResultWriter.csv(schema, out) : ResultWriter.spreadsheetCsv(schema, out);
                case JSON -> ResultWriter.json(out);
                case PARQUET -> parquet(schema);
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

        @Override
        public void close() {
            if (writer != null) {
                writer.close();
            }
        }

        private ResultWriter parquet(Schema schema) {
            try {
                return new ParquetWriter(schema, out, Path.of(System.getProperty("java.io.tmpdir")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
