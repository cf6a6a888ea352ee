package dev.freshet.adsa.watch;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.transport.http.HttpReply;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;

/** {@code /health}: the verdict, with status 503 unless it is green. */
record HealthReply(int status, String json) {
    private static final JsonFactory JSON = new JsonFactory();

    HttpReply reply() {
        return HttpReply.text(status, "application/json", json + "\n");
    }

    static HealthReply of(CounterReading reading) {
        StagingStatus status = reading.status();
        HealthVerdict verdict = HealthVerdict.of(reading);
        LagJudge lateness = new LagJudge(reading);
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            json.writeStartObject();
            write(verdict, json);
            json.writeArrayFieldStart("groups");
            for (StagingStatus.Group group : status.groups()) {
                json.writeStartObject();
                json.writeStringField("name", group.name());
                write(lateness.of(group), json);
                json.writeNumberField("backlog", status.backlog(group));
                json.writeEndObject();
            }
            json.writeEndArray();
            if (!status.updates().sources().isEmpty()) {
                writeSources(status.updates().sources(), lateness, json);
            }
            if (!reading.alerts().isEmpty()) {
                json.writeNumberField(
                        "dropped_alerts",
                        reading.alerts().stream()
                                .mapToLong(WebhookAlert.Status::dropped)
                                .sum());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new HealthReply(verdict.isGreen() ? 200 : 503, text.toString());
    }

    private static void writeSources(List<UpdateStatus.Source> sources, LagJudge lateness, JsonGenerator json)
            throws IOException {
        json.writeArrayFieldStart("sources");
        for (UpdateStatus.Source source : sources) {
            json.writeStartObject();
            json.writeStringField("name", source.name());
            write(lateness.of(source), json);
            json.writeFieldName("lag_seconds");
            json.writeNumber(BigDecimal.valueOf(source.lag().toMillis(), 3));
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void write(HealthVerdict verdict, JsonGenerator json) throws IOException {
        json.writeStringField("state", verdict.state());
        if (!verdict.reason().isEmpty()) {
            json.writeStringField("reason", verdict.reason());
        }
    }
}
