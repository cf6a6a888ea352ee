package dev.freshet.experiments.batch;

import dev.freshet.engine.plan.Plan;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.spec.TableSpec;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded orders as nested JSON, each with one to seven items, and the query that {@code pipelines/orders.yaml} makes of them. */
final class JsonOrders {
    /** How the orders stand in their file. */
    enum Framing {
        LINES("", "\n", "\n", "newline_delimited"),
        /** All on one line, as a program that serializes a list writes it. */
        ARRAY("[", ",", "]", "array");

        private final String opening;
        private final String separator;
        private final String closing;
        private final String duckDbFormat;

        Framing(String opening, String separator, String closing, String duckDbFormat) {
            this.opening = opening;
            this.separator = separator;
            this.closing = closing;
            this.duckDbFormat = duckDbFormat;
        }
    }

    /** The two ways to write the query for DuckDB. */
    enum Query {
        /** As the pipeline has it: the items stay JSON, and paths read them. */
        PATHS(
                "JSON[]",
                "item ->> '$.product.category'",
                "(item ->> '$.units')::int",
                "(item ->> '$.price')::decimal(12,2)"),
        /** The reader is told the items' members and types, and parses them just once. */
        STRUCTS(
                "STRUCT(product STRUCT(category VARCHAR), units INT, price DECIMAL(12,2))[]",
                "item.product.category",
                "item.units",
                "item.price");

        private final String itemsType;
        private final String lineColumns;

        Query(String itemsType, String category, String units, String price) {
            this.itemsType = itemsType;
            this.lineColumns = category + " as category, " + units + " as units, " + price + " as price";
        }

        String over(Path file, Framing framing) {
            return """
                    with orders as (
                      from read_json(%s, format = '%s', columns = {id: 'BIGINT', customer: 'STRUCT(region VARCHAR)', items: '%s'})),
                    elements as (select customer.region as customer_region, unnest(items) as item from orders),
                    lines as (select customer_region, %s from elements)
                    select customer_region, category, count(*), sum(units), sum(units * price) from lines group by all
                    """.formatted(DuckDb.literal(file), framing.duckDbFormat, itemsType, lineColumns);
        }
    }

    static final Path PIPELINE = Workspace.checkout("experiments/pipelines/orders.yaml");
    static final String HEAP = "-Xmx256m";

    private static final Instant FIRST_ORDER = Instant.parse("2026-01-01T00:00:00Z");
    private static final List<String> REGIONS = List.of("Africa", "América", "Asia", "Europe", "Middle East");

    private JsonOrders() {}

    static TableSpec totals() {
        return Plan.of(Pipeline.read(PIPELINE, Map.of())).tableSpecs().get(0);
    }

    /** Writes orders until the file has at least this many bytes, and returns their number. */
    static long write(Path file, Framing framing, long bytes) throws IOException {
        Random random = new Random(1);
        StringBuilder order = new StringBuilder();
        long orders = 0;
        try (Writer out = Files.newBufferedWriter(file)) {
            for (long written = 0; written < bytes; written += order.length()) {
                order.setLength(0);
                order.append(orders == 0 ? framing.opening : framing.separator);
                appendOrder(++orders, random, order);
                out.append(order);
            }
            out.append(framing.closing);
        }
        return orders;
    }

    private static void appendOrder(long id, Random random, StringBuilder out) {
        int customer = random.nextInt(100_000);
        out.append("{\"id\":" + id + ",\"placed_at\":\"" + FIRST_ORDER.plusSeconds(id) + "\",\"customer\":{\"id\":"
                + customer + ",\"name\":\"Customer " + customer + "\",\"region\":\""
                + REGIONS.get(customer % REGIONS.size()) + "\"},\"items\":[");
        for (int left = 1 + random.nextInt(7); left > 0; left--) {
            int product = random.nextInt(20_000);
            out.append("{\"product\":{\"sku\":\"P-" + product + "\",\"category\":\"category " + product % 40
                    + "\"},\"units\":" + (1 + random.nextInt(50)) + ",\"price\":"
                    + BigDecimal.valueOf(100 + random.nextInt(100_000), 2) + ",\"gift\":" + random.nextBoolean()
                    + (left > 1 ? "}," : "}"));
        }
        out.append("]}");
    }
}
