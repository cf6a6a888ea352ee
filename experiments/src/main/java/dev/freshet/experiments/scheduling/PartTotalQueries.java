package dev.freshet.experiments.scheduling;

import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Many queries on TPC-H lineitem, each of which keeps the totals of another part in a table of its own. */
final class PartTotalQueries {
    private static final String SOURCE = """
            name: queries
            sources:
              lineitem:
                columns:
                  l_partkey: bigint
                  l_quantity: decimal(15,2)
                  l_extendedprice: decimal(15,2)
                  l_shipdate: date
            steps:
            """;
    private static final String COPY = "  copy_#: {from: lineitem, copy: c#}\n";
    private static final String QUERY = """
              part_#: {from: INPUT, filter: l_partkey = #}
              totals_#:
                from: part_#
                aggregate: {by: [l_shipdate], values: {units: sum(l_quantity), revenue: sum(l_extendedprice)}}
            """;
    private static final String TABLE = "  totals_#: {from: totals_#}\n";

    private PartTotalQueries() {}

    /** All read the source's one queue. */
    static Plan sharing(int count) {
        return plan(numbered(QUERY, count).replace("INPUT", "lineitem"), count);
    }

    /** The copies come first, so round-robin fills every query's queue before any is read, as one writer would. */
    static Plan copying(int count) {
        return plan(numbered(COPY, count) + numbered(QUERY.replace("INPUT", "copy_#"), count), count);
    }

    private static Plan plan(String steps, int count) {
        String text = SOURCE + steps + "tables:\n" + numbered(TABLE, count);
        return Plan.of(Pipeline.parse(Path.of("queries.yaml"), text, Map.of()), List.of(new CopyStep()));
    }

    private static String numbered(String template, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> template.replace("#", Integer.toString(number)))
                .collect(Collectors.joining());
    }
}
