package dev.freshet.adsa.watch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.freshet.adsa.StagingStatus;
import dev.freshet.adsa.http.Reply;
import dev.freshet.warehouse.load.LoadStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Comparator;

/** {@code /health}: 200 while every group loads, else 503 with the state and the reason of the worst. */
final class Health {
    private static final JsonFactory JSON = new JsonFactory();

    private Health() {}

    static Reply of(StagingStatus status) {
        LoadStatus worst = status.groups().stream()
                .map(StagingStatus.Group::status)
                .max(Comparator.comparing(LoadStatus::state))
                .orElseThrow();
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            write(worst, json);
            json.writeArrayFieldStart("groups");
            for (StagingStatus.Group group : status.groups()) {
                json.writeStartObject();
                json.writeStringField("name", group.name());
                write(group.status(), json);
                json.writeNumberField("backlog", status.backlog(group));
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.text(worst.state() == LoadStatus.State.RUNNING ? 200 : 503, "application/json", text + "\n");
    }

    private static void write(LoadStatus status, JsonGenerator json) throws IOException {
        json.writeStringField("state", Verdict.spelling(status.state()));
        if (!status.error().isEmpty()) {
            json.writeStringField("reason", status.error());
        }
    }
}
