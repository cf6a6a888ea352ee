package dev.freshet.queueing.flow;

import java.util.List;

/** Flows for tests. */
final class Flows {
    static final Cost FSYNC = new Cost(5e-4, 2e-7);
    static final Cost COMMIT = new Cost(3e-3, 1e-5);
    private static final Cost STEP = new Cost(5e-5, 4e-6);

    private Flows() {}

    /** One source straight into one group, with nothing else in the way. */
    static Flow direct(
            double rowsPerSecond, double burstRows, Batcher batcher, Cost commit, int maxRows, double everySeconds) {
        return new Flow(
                List.of(new Source("in", rowsPerSecond, burstRows, batcher, Cost.NONE)),
                Cost.NONE,
                List.of(),
                new Workers(1, 0),
                List.of(new CommitGroup("out", List.of("in"), commit, maxRows, everySeconds)),
                0);
    }

    static Flow named(String shape, double burstRows) {
        List<Source> sales = List.of(source("sales", 1000, burstRows));
        EtlQueue valid = EtlQueue.filter("valid", "sales", 0.9, STEP);
        EtlQueue sum = EtlQueue.generic("sum", STEP, new EtlQueue.Input("keyed", 0.3));
        return switch (shape) {
            case "transfer" -> flow(sales, List.of(), "sales");
            case "chain" -> flow(sales, List.of(valid, EtlQueue.transformer("keyed", "valid", STEP), sum), "sum");
            case "fork" ->
                flow(
                        sales,
                        List.of(
                                valid,
                                EtlQueue.filter("large", "valid", 0.8, STEP),
                                EtlQueue.transformer("keyed", "large", STEP),
                                sum),
                        "keyed",
                        "sum");
            case "join" ->
                flow(
                        List.of(sales.get(0), source("items", 200, burstRows)),
                        List.of(
                                valid,
                                EtlQueue.binary(
                                        "joined",
                                        new EtlQueue.Input("valid", 1),
                                        new EtlQueue.Input("items", 2.5),
                                        STEP)),
                        "joined");
            default -> throw new IllegalArgumentException(shape);
        };
    }

    private static Source source(String name, double rowsPerSecond, double burstRows) {
        return new Source(name, rowsPerSecond, burstRows, new Batcher(4096, 2e-3), FSYNC);
    }

    private static Flow flow(List<Source> sources, List<EtlQueue> steps, String... tables) {
        return new Flow(
                sources,
                FSYNC,
                steps,
                new Workers(2, 5e-5),
                List.of(new CommitGroup("out", List.of(tables), COMMIT, 100_000, 0)),
                1e-4);
    }
}
