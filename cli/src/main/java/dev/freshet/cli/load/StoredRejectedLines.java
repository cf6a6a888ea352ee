package dev.freshet.cli.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.connectors.file.RejectedLines;
import dev.freshet.connectors.file.SourceFile;
import dev.freshet.connectors.resend.RejectSink;
import dev.freshet.engine.plan.RowByRowRoute;
import dev.freshet.records.block.Reject;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.ResultSink;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Finds a file's rejected lines in the warehouse's table of rejects. */
record StoredRejectedLines(Deployment deployment, Consumer<ResultSink> rejects) implements RejectedLines {
    private static final JsonFactory JSON = new JsonFactory();

    @Override
    public void read(SourceFile file, RejectSink sink) {
        Map<String, List<String>> steps = RowByRowRoute.of(deployment.plan(), file.sourceName());
        // An origin has the path as it was typed, and a line that may have moved since. So the row's values decide.
        Pattern origin = Pattern.compile(
                "(.*[/\\\\])?" + Pattern.quote(String.valueOf(file.path().getFileName())) + ":[0-9]+", Pattern.DOTALL);
        rejects.accept(new ResultSink() {
            @Override
            public void columns(Schema schema) {}

            @Override
            public void rows(RowPack rows) {
                for (int row = 0; row < rows.size(); row++) {
                    if (origin.matcher(rows.column("origin").getString(row)).matches()) {
                        give(rows, row, file, steps, sink);
                    }
                }
            }
        });
    }

    private void give(RowPack rows, int row, SourceFile file, Map<String, List<String>> steps, RejectSink sink) {
        Reject.Id id = new Reject.Id(
                rows.column("position").getLong(row),
                rows.column("step").getString(row),
                (int) rows.column("number").getLong(row),
                rows.column("rejected_at").getLong(row));
        String status = rows.column(RejectsTable.STATUS).getString(row);
        String data = rows.column("row_data").getString(row);
        List<String> names = steps.get(id.step());
        if (id.step().equals(file.sourceName()) && status.equals(Reject.Status.FINAL.toString())) {
            sink.unreadable(id, data);
        } else if (names != null && status.equals(Reject.Status.OPEN.toString())) {
            sourceRow(data, names, file.settings().source().schema()).ifPresent(sent -> sink.rejectedByStep(id, sent));
        }
    }

    /** Empty if the text was cut short, or was written under other types. */
    private Optional<RowPack> sourceRow(String json, List<String> names, Schema source) {
        TextParser parser = new TextParser(deployment.pipeline().zone());
        PackBuilder row = new PackBuilder(source, 1);
        try (JsonParser members = JSON.createParser(json)) {
            for (JsonToken token = members.nextToken(); token != null; token = members.nextToken()) {
                int column = token.isScalarValue() ? names.indexOf(members.currentName()) : -1;
                if (column >= 0) {
                    parser.append(members.getText(), row.column(column));
                }
            }
        } catch (IOException | BadValueException e) {
            return Optional.empty();
        }
        for (int column = 0; column < source.size(); column++) {
            if (row.column(column).size() == 0) {
                row.column(column).appendNull();
            }
        }
        row.endRow();
        return Optional.of(row.build());
    }
}
