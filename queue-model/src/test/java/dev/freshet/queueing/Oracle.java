package dev.freshet.queueing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Models that GNU Octave's queueing package solved; {@code oracle.json} says how, and what its fields mean. */
public record Oracle(String id, JsonNode input, JsonNode expected) {
    public static List<Oracle> networks() throws IOException {
        return read("networks");
    }

    public static List<Oracle> stations() throws IOException {
        return read("singleStations");
    }

    public Station station() {
        double arrivalRate = input.get("arrivalRate").asDouble();
        double serviceRate = input.get("serviceRate").asDouble();
        int servers = input.path("servers").asInt(1);
        if (input.has("capacity")) {
            return Station.mmmk(
                    arrivalRate, serviceRate, servers, input.get("capacity").asInt());
        }
        return input.has("serviceScv")
                ? Station.mg1(arrivalRate, serviceRate, input.get("serviceScv").asDouble())
                : Station.mmm(arrivalRate, serviceRate, servers);
    }

    public JacksonNetwork network() {
        return new JacksonNetwork(
                input.get("stations")
                        .valueStream()
                        .map(node -> new JacksonNetwork.Node(
                                node.get("name").asText(),
                                node.get("externalArrivalRate").asDouble(),
                                node.get("serviceRate").asDouble(),
                                node.path("servers").asInt(1)))
                        .toList(),
                input.get("routing")
                        .valueStream()
                        .map(route -> new JacksonNetwork.Route(
                                route.get("from").asText(),
                                route.get("to").asText(),
                                route.get("probability").asDouble()))
                        .toList());
    }

    @Override
    public String toString() {
        return id;
    }

    private static List<Oracle> read(String kind) throws IOException {
        try (InputStream in = Oracle.class.getResourceAsStream("/oracle.json")) {
            return new ObjectMapper()
                    .readTree(in)
                    .get(kind)
                    .valueStream()
                    .map(model -> new Oracle(model.get("id").asText(), model.get("input"), model.get("expected")))
                    .toList();
        }
    }
}
