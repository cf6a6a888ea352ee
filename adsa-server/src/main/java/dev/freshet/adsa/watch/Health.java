package dev.freshet.adsa.watch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.freshet.adsa.StagingStatus;
import dev.freshet.adsa.alerts.Alert;
import dev.freshet.adsa.http.Reply;
import dev.freshet.warehouse.load.LoadStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** {@code /health}: the verdict, with status 503 while a group does not load or an alert's outbox is full. */
record Health(int status, String json) {
    private static final JsonFactory JSON = new JsonFactory();

    Reply reply() {
        return Reply.text(status, "application/json", json + "\n");
    }

    static Health of(Reading reading) {
        StagingStatus status = reading.status();
        Verdict verdict = Verdict.of(reading);
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            write(verdict.state(), verdict.reason(), json);
            json.writeArrayFieldStart("groups");
            for (StagingStatus.Group group : status.groups()) {
                json.writeStartObject();
                json.writeStringField("name", group.name());
                write(Verdict.spelling(group.status().state()), group.status().error(), json);
                json.writeNumberField("backlog", status.backlog(group));
                json.writeEndObject();
            }
            json.writeEndArray();
            if (!reading.alerts().isEmpty()) {
                json.writeNumberField(
                        "dropped_alerts",
                        reading.alerts().stream()
                                .mapToLong(Alert.Status::dropped)
                                .sum());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        boolean loading =
                status.groups().stream().allMatch(group -> group.status().state() == LoadStatus.State.RUNNING);
        return new Health(loading && !verdict.isAboutFullOutbox() ? 200 : 503, text.toString());
    }

    private static void write(String state, String reason, JsonGenerator json) throws IOException {
        json.writeStringField("state", state);
        if (!reason.isEmpty()) {
            json.writeStringField("reason", reason);
        }
    }
}
