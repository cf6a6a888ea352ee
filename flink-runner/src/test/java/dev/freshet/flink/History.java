package dev.freshet.flink;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.file.FileSequence;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.type.Times;
import dev.freshet.testing.RandomGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/** Seeded files of inserts, updates and deletes, and the pipelines that they go through. */
record History(List<JobSpec.InputFile> files) {
    private static final String SOURCES =
            RandomGraph.SOURCES + "  d: {key: [id], columns: {id: int, t: text, n: int, at: timestamp}}\n";

    /** Every kind of step that minds the order of rows, most of them behind a shuffle or two. */
    static final String ORDERED_STEPS = """
              b2: {from: b, rename: {id: b_id, t: b_t, n: b_n}}
              pairs: {from: a, join: {with: b2, match: {n: b_id}, kind: left}}
              many: {from: a, join: {with: b2, match: {t: b_t}}}
              lagged: {from: many, lag: {by: [b_id], values: {before: id}}}
              found: {from: pairs, lookup: {in: c, match: {b_t: t}, take: {n: c_n}, missing: keep}}
              versions: {from: pairs, dimension: {surrogate_key: sk, history: [b_t], previous: [t]}}
              members: {from: d, dimension: {surrogate_key: sk, time: at, history: [t]}}
              inferred: {from: c, lookup: {in: members, match: {n: id}, take: [sk], missing: infer}}
              one_each: {from: found, unique: [n]}
              known: {from: a, foreign_key: {in: b, match: {n: id}}}
              numbered: {from: pairs, surrogate_key: {column: k, of: [b_t], space: texts}}
              numbered_too: {from: c, surrogate_key: {column: k, of: [t], space: texts}}
              both: {from: [a, known], union: all}
              positive: {from: both, check: {above_zero: n > 0}}
              totals: {from: positive, aggregate: {by: [t], values: {total: sum(n), low: min(id)}}}
              sizes: {from: totals, aggregate: {by: [low], values: {groups: count(*)}}}
              hours: {from: d, aggregate: {by: [t], window: {time: at, size: 1h, lateness: 1h}, values: {total: sum(n)}}}
              open_hours: {from: d, aggregate: {by: [t], window: {time: at, size: 2h, slide: 1h}, values: {third: sum(n / 3 * 2)}}}
            """;

    static final String ORDERED_TABLES = """
              lagged: {from: lagged}
              found: {from: found}
              versions: {from: versions}
              members: {from: members, group: other}
              inferred: {from: inferred}
              one_each: {from: one_each}
              numbered: {from: numbered}
              numbered_too: {from: numbered_too}
              latest_of_changing: {from: many, key: [b_n]}
              latest_of_growing: {from: inferred, key: [t]}
              sizes: {from: sizes}
              hours: {from: hours}
              open_hours: {from: open_hours}
            """;

    static final String ORDERED = pipeline("steps:\n" + ORDERED_STEPS, ORDERED_TABLES);

    /** It is after every row's time, since a row that is over a day ahead of its staging moves no window's clock. */
    private static final long STAGED_MICROS = Times.micros(Instant.parse("2026-02-01T00:00:00Z"));

    private static final List<String> TEXTS = List.of("", "x", "X", "y", "y", "z", "zz");

    static History random(Random random, Path folder, int files, int mostRows, int keys) throws IOException {
        List<JobSpec.InputFile> made = new ArrayList<>();
        Instant time = Instant.parse("2026-01-01T00:00:00Z");
        for (int file = 0; file < files; file++) {
            String source = String.valueOf("abcdab".charAt(random.nextInt(6)));
            StringBuilder csv = new StringBuilder("_op,_source_time,id,t,n" + (source.equals("d") ? ",at\n" : "\n"));
            for (int row = random.nextInt(mostRows); row >= 0; row--) {
                time = time.plusSeconds(random.nextInt(600));
                StringJoiner line = new StringJoiner(",", "", "\n")
                        .add(!source.equals("c") && random.nextInt(4) == 0 ? "delete" : "insert")
                        .add(time.toString())
                        .add(random.nextInt(40) == 0 ? "unreadable" : Integer.toString(random.nextInt(keys)))
                        .add(TEXTS.get(random.nextInt(TEXTS.size())))
                        .add(random.nextInt(8) == 0 ? "" : Integer.toString(random.nextInt(keys) - 1));
                if (source.equals("d")) {
                    line.add(time.minusSeconds(random.nextInt(1_800)).toString().replace("Z", ""));
                }
                csv.append(line);
            }
            Path path = Files.writeString(Files.createTempFile(folder, source, ".csv"), csv);
            made.add(new JobSpec.InputFile(source, path.toString()));
        }
        return new History(made);
    }

    /** Filters, joins, unions and stacked aggregates, with a table that counts the rows of each of the last few. */
    static String randomPipeline(Random random, int steps, int tables) {
        RandomGraph graph = new RandomGraph(random, steps);
        List<RandomGraph.Relation> relations = graph.relations();
        String counted = List.copyOf(relations.subList(relations.size() - tables, relations.size())).stream()
                .map(graph::counted)
                .map(table -> "  %1$s: {from: %1$s}\n".formatted(table.name()))
                .collect(joining());
        return pipeline(graph.steps(), counted);
    }

    JobSpec spec(String pipeline, int shards, int parallelism) {
        return new JobSpec(
                "history.yaml",
                pipeline,
                Map.of(),
                files,
                new WarehouseDestination.AsWritten(null),
                shards,
                parallelism);
    }

    History part(int from, int to) {
        return new History(List.copyOf(files.subList(from, to)));
    }

    /** What a log would hold: a position for each file or, with {@code together}, for each run of different sources. */
    List<LogEntry> entries(boolean together) {
        JobSpec spec = spec(ORDERED, 1, 1);
        List<List<Changes>> positions = new ArrayList<>();
        try (FileSequence sequence =
                new FileSequence(spec.files(spec.layout().plan().pipeline()), notice -> {})) {
            for (Changes next = sequence.next(); next != null; next = sequence.next()) {
                String source = next.source();
                if (!together
                        || positions.isEmpty()
                        || positions.get(positions.size() - 1).stream()
                                .anyMatch(other -> other.source().equals(source))) {
                    positions.add(new ArrayList<>());
                }
                positions.get(positions.size() - 1).add(next);
            }
        }
        return IntStream.range(0, positions.size())
                .mapToObj(index -> new LogEntry(index + 1, STAGED_MICROS, true, positions.get(index)))
                .toList();
    }

    private static String pipeline(String steps, String tables) {
        return "name: history\n" + SOURCES + steps + "tables:\n" + tables;
    }
}
