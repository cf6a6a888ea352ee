package dev.freshet.cli.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.formats.output.ResultWriter;
import dev.freshet.queueing.MMm;
import dev.freshet.queueing.MMmK;
import dev.freshet.queueing.Measures;
import dev.freshet.queueing.NetworkSolution;
import dev.freshet.queueing.Station;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A solved model's figures, as one JSON object or as tables of the same. */
public final class SolutionText {
    private static final MathContext TABLE_DIGITS = new MathContext(6);

    private final ObjectNode figures = JsonNodeFactory.instance.objectNode();
    private final List<String> overloaded = new ArrayList<>();

    private SolutionText() {}

    /** @param isPool whether the model counts its servers; for M/M/1 the chance of waiting is just the utilisation */
    static SolutionText of(Station station, boolean isPool) {
        if (!station.isStable()) {
            return of(new NetworkSolution.Overloaded(Map.of("station", station.load())));
        }
        SolutionText solution = new SolutionText();
        ObjectNode figures = put(solution.figures, station.measures());
        if (station instanceof MMmK limited) {
            figures.put("blockingProbability", limited.blockingProbability());
        } else if (station instanceof MMm unlimited) {
            figures.put("emptyProbability", unlimited.probabilityOf(0));
            if (isPool) {
                figures.put("waitProbability", unlimited.waitProbability());
            }
        }
        return solution;
    }

    static SolutionText of(NetworkSolution network) {
        SolutionText solution = new SolutionText();
        if (network instanceof NetworkSolution.Steady steady) {
            ArrayNode stations = solution.figures.putArray("stations");
            steady.stations()
                    .forEach((name, station) -> put(
                            stations.addObject().put("name", name).put("visitRatio", steady.visitRatio(name)),
                            station.measures()));
            solution.figures
                    .putObject("network")
                    .put("throughput", steady.throughput())
                    .put("meanNumberInSystem", steady.meanNumberInSystem())
                    .put("meanResponseTime", steady.meanResponseTime());
        } else if (network instanceof NetworkSolution.Overloaded unstable) {
            ArrayNode stations = solution.figures.putArray("overloaded");
            unstable.loads()
                    .forEach((name, load) ->
                            stations.addObject().put("name", name).put("load", load));
            solution.overloaded.addAll(unstable.loads().keySet());
        }
        return solution;
    }

    /** The stations that keep the model from having a steady state. */
    public List<String> overloaded() {
        return List.copyOf(overloaded);
    }

    public void printJson(OutputStream out) throws IOException {
        out.write((figures.toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8));
        out.flush();
    }

    public void printTables(OutputStream out) throws IOException {
        if (figures.has("network")) {
            printTable(figures.get("stations").valueStream().toList(), out);
            out.write('\n');
            ObjectNode whole = figures.objectNode().put("name", "whole network");
            printTable(List.of(whole.setAll(figures.withObjectProperty("network"))), out);
        } else {
            printTable(
                    overloaded.isEmpty()
                            ? List.of(figures)
                            : figures.get("overloaded").valueStream().toList(),
                    out);
        }
    }

    private static ObjectNode put(ObjectNode into, Measures measures) {
        if (!Double.isFinite(measures.meanNumberInSystem())) {
            throw new IllegalArgumentException("the figures are too large to compute; choose another unit of time");
        }
        return into.put("utilisation", measures.utilisation())
                .put("meanResponseTime", measures.meanResponseTime())
                .put("meanNumberInSystem", measures.meanNumberInSystem())
                .put("throughput", measures.throughput());
    }

    private static void printTable(List<JsonNode> rows, OutputStream out) throws IOException {
        Schema schema = new Schema(rows.get(0)
                .propertyStream()
                .map(cell ->
                        new Field(heading(cell.getKey()), cell.getValue().isNumber() ? Type.DOUBLE : Type.TEXT, false))
                .toList());
        PackBuilder pack = new PackBuilder(schema);
        rows.forEach(
                row -> pack.add(row.valueStream().map(SolutionText::rounded).toArray()));
        ResultWriter table = ResultWriter.table(schema, out);
        table.write(pack.build());
        table.finish();
    }

    private static String heading(String key) {
        return key.replaceAll("[A-Z]", " $0").toLowerCase(Locale.ROOT);
    }

    private static Object rounded(JsonNode cell) {
        return cell.isNumber()
                ? Double.valueOf(cell.decimalValue().round(TABLE_DIGITS).doubleValue())
                : cell.asText();
    }
}
