package dev.freshet.cli.model;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.freshet.queueing.JacksonNetwork;
import dev.freshet.queueing.Station;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a model: a network if it lists {@code stations}, else a single station. */
public final class ModelFile {
    private static final int MAX_BYTES = 16 << 20;
    private static final List<String> STATION_KEYS =
            List.of("arrivalRate", "serviceRate", "servers", "capacity", "arrivalScv", "serviceScv");
    private static final List<String> NETWORK_KEYS = List.of("stations", "routing");
    private static final List<String> NODE_KEYS = List.of("name", "externalArrivalRate", "serviceRate", "servers");
    private static final List<String> ROUTE_KEYS = List.of("from", "to", "probability");

    private ModelFile() {}

    public static SolutionText solve(Path file) {
        try {
            JsonNode model = read(file);
            if (NETWORK_KEYS.stream().anyMatch(model::has)) {
                return SolutionText.of(
                        network(new ModelFields(model, "", NETWORK_KEYS)).solve());
            }
            ModelFields fields = new ModelFields(model, "", STATION_KEYS);
            return SolutionText.of(station(fields), fields.has("servers"));
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String place = at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr();
            throw wrong(file + place + ": not valid JSON; a model is one object, with each key once", e);
        } catch (IOException e) {
            throw wrong(file + ": " + Messages.reason(e), e);
        } catch (IllegalArgumentException e) {
            throw wrong(file + ": " + e.getMessage(), e);
        }
    }

    private static JsonNode read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IllegalArgumentException("a model may take 16 MiB at most; is this the right file?");
            }
            return JsonMapper.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .build()
                    .readTree(bytes);
        }
    }

    private static Station station(ModelFields fields) {
        double arrivalRate = fields.number("arrivalRate");
        double serviceRate = fields.number("serviceRate");
        int servers = fields.count("servers", 1);
        if (fields.has("arrivalScv") || fields.has("serviceScv")) {
            fields.require(!fields.has("capacity"), "no formula covers both a capacity and an SCV; leave one out");
            return Station.ggm(
                    arrivalRate, serviceRate, servers, fields.number("arrivalScv", 1), fields.number("serviceScv", 1));
        }
        return fields.has("capacity")
                ? Station.mmmk(arrivalRate, serviceRate, servers, fields.count("capacity", servers))
                : Station.mmm(arrivalRate, serviceRate, servers);
    }

    private static JacksonNetwork network(ModelFields fields) {
        return new JacksonNetwork(
                fields.objects("stations", NODE_KEYS).stream()
                        .map(node -> new JacksonNetwork.Node(
                                node.text("name"),
                                node.number("externalArrivalRate", 0),
                                node.number("serviceRate"),
                                node.count("servers", 1)))
                        .toList(),
                fields.objects("routing", ROUTE_KEYS).stream()
                        .map(route -> new JacksonNetwork.Route(
                                route.text("from"), route.text("to"), route.number("probability")))
                        .toList());
    }

    private static FreshetException wrong(String message, Exception cause) {
        return new FreshetException(FreshetException.Fault.USAGE, message, cause);
    }
}
