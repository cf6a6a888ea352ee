package dev.freshet.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.plan.Plan;
import dev.freshet.flink.stage.EntryStage;
import dev.freshet.flink.stage.ExitStage;
import dev.freshet.flink.stage.ParcelTransport;
import dev.freshet.flink.stage.PlanStage;
import dev.freshet.flink.stage.StageGraph;
import dev.freshet.flink.stage.StageTask;
import dev.freshet.flink.state.PageCache;
import dev.freshet.flink.state.PageStore;
import dev.freshet.flink.state.ShardState;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.block.Op;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stages with no Flink between them: parcels come in a seeded order, and the job is rescaled again and again. */
class ShuffleTest {
    private static final int SEEDS = Integer.getInteger("freshet.pipelines", 40);
    private static final int SHARDS = 6;

    @TempDir
    Path folder;

    @Test
    void stepsThatMindOrderGiveTheTablesAndRejectsOfOneMachine() throws IOException {
        for (int seed = 0; seed < SEEDS / 2; seed++) {
            Random random = new Random(seed);
            History history = History.random(random, folder, 16, 25, 9);
            List<LogEntry> entries = history.entries(seed % 2 == 0);
            Tables expected = Tables.ofOneMachine(
                    history.spec(History.ORDERED, 1, 1).layout().plan(), entries);

            Tables shuffled = shuffle(History.ORDERED, entries, random);

            assertThat(shuffled.rows()).as("seed %d", seed).isEqualTo(expected.rows());
            assertThat(shuffled.rejects()).as("seed %d", seed).isNotEmpty().isEqualTo(expected.rejects());
        }
    }

    @Test
    void randomGraphsGiveTheTablesOfOneMachine() throws IOException {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919L);
            String pipeline = History.randomPipeline(random, 3 + random.nextInt(7), 3);
            History history = History.random(random, folder, 12, 10, 6);
            List<LogEntry> entries = history.entries(true);

            assertThat(shuffle(pipeline, entries, random).rows())
                    .as("seed %d:%n%s", seed, pipeline)
                    .isEqualTo(Tables.ofOneMachine(
                                    history.spec(pipeline, 1, 1).layout().plan(), entries)
                            .rows());
        }
    }

    @Test
    void unchangedValuesStayAndNoneIsMadeUpForAKeyThatMovesToAnotherShard() {
        String pipeline = """
                name: history
                sources: {a: {key: [id], columns: {id: int, t: text, n: int}}}
                tables: {a: {from: a}}
                """;
        ChangesBuilder rows = new ChangesBuilder("a", "feed", Schema.parse("id: int", "t: text", "n: int"));
        for (int change = 0; change < 120; change++) {
            int id = change % 40;
            if (change >= 80) {
                rows.column(0).appendLong(id);
                rows.column(1).appendNull();
                rows.column(2).appendNull();
                rows.endRow(Op.DELETE, ChangesBuilder.UNKNOWN, change);
            }
            rows.column(0).appendLong(change < 80 ? id : 100 + id);
            if (change < 40) {
                rows.column(1).appendString("t" + id);
            } else {
                rows.markUnchanged(1);
            }
            rows.column(2).appendLong(id);
            if (change < 80) {
                rows.endRow(Op.UPDATE, ChangesBuilder.UNKNOWN, change);
            } else {
                rows.endRowWithNewKey(ChangesBuilder.UNKNOWN, change);
            }
        }
        List<LogEntry> entries = List.of(new LogEntry(1, 0, true, List.of(rows.build())));
        Tables expected = Tables.ofOneMachine(
                new History(List.of()).spec(pipeline, 1, 1).layout().plan(), entries);

        Tables shuffled = shuffle(pipeline, entries, new Random(1));

        assertThat(expected.rows().get("a"))
                .hasSize(40)
                .containsAll(shuffled.rows().get("a"));
        assertThat(shuffled.rows().get("a"))
                .isNotEmpty()
                .hasSize(40 - shuffled.rejects().size());
    }

    @Test
    void onlyStepsWithOneCounterOrOneClockRunAsOneTask() {
        StageGraph layout = new History(List.of()).spec(History.ORDERED, 32, 4).layout();

        assertThat(layout.stages().stream().filter(stage -> stage.tasks() == 1).map(PlanStage::name))
                .containsExactlyInAnyOrder("read", "versions", "hours", "members", "commit");
    }

    @Test
    void aDamagedParcelIsRefusedOrRead() throws IOException {
        Random random = new Random(1);
        History history = History.random(random, folder, 6, 20, 9);
        StageGraph layout = history.spec(History.ORDERED, SHARDS, 2).layout();
        List<byte[]> parcels = new ArrayList<>();
        EntryStage entrance = new EntryStage(layout);
        history.entries(true)
                .forEach(entry -> entrance.admit(entry, false, (stage, task, parcel) -> parcels.add(parcel)));
        int refused = 0;
        for (int round = 0; round < 2_000; round++) {
            byte[] parcel = parcels.get(random.nextInt(parcels.size())).clone();
            parcel[random.nextInt(parcel.length)] ^= (byte) (1 + random.nextInt(255));
            try {
                new ExitStage(layout).take(parcel);
            } catch (FreshetException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private static Tables shuffle(String pipeline, List<LogEntry> entries, Random random) {
        Plan plan = new History(List.of()).spec(pipeline, 1, 1).layout().plan();
        Tables tables = new Tables(plan);
        Map<String, PageStore> shelves = new HashMap<>();
        for (int from = 0, to; from < entries.size(); from = to) {
            to = Math.min(entries.size(), from + 1 + random.nextInt(6));
            Network network = new Network(new StageGraph(plan, SHARDS, 1 + random.nextInt(4)), shelves, tables);
            network.run(entries.subList(from, to), random);
        }
        return tables;
    }

    /** One life of the job, from a checkpoint to the next. */
    private static final class Network {
        private record Task(int stage, int number) {}

        private record Link(Task from, Task to) {}

        private final StageGraph layout;
        private final PageCache cache = new PageCache(20_000);
        private final Map<Task, Consumer<byte[]>> tasks = new HashMap<>();
        private final Map<Link, Deque<byte[]>> links = new LinkedHashMap<>();

        Network(StageGraph layout, Map<String, PageStore> shelves, Tables tables) {
            this.layout = layout;
            for (PlanStage stage : layout.stages().subList(1, layout.stages().size() - 1)) {
                for (int number = 0; number < stage.tasks(); number++) {
                    Task task = new Task(stage.number(), number);
                    StageTask work = new StageTask(
                            layout,
                            stage,
                            number,
                            shard -> new ShardState(
                                    shelves.computeIfAbsent(
                                            stage.name() + " directory " + shard, absent -> new MapShelf()),
                                    shelves.computeIfAbsent(stage.name() + " pages " + shard, absent -> new MapShelf()),
                                    cache));
                    tasks.put(task, parcel -> work.take(parcel, postOf(task)));
                }
            }
            ExitStage exit = new ExitStage(layout);
            tasks.put(
                    new Task(layout.committer().number(), 0),
                    parcel -> exit.take(parcel).ifPresent(outcome -> {
                        outcome.tables().forEach(tables::add);
                        outcome.rejects().forEach(tables::reject);
                    }));
        }

        void run(List<LogEntry> entries, Random random) {
            EntryStage entrance = new EntryStage(layout);
            entries.forEach(entry -> entrance.admit(entry, false, postOf(new Task(0, 0))));
            while (!links.isEmpty()) {
                Link link = List.copyOf(links.keySet()).get(random.nextInt(links.size()));
                tasks.get(link.to()).accept(links.get(link).remove());
                links.computeIfPresent(link, (same, waiting) -> waiting.isEmpty() ? null : waiting);
            }
            cache.writeBack();
        }

        private ParcelTransport postOf(Task from) {
            return (stage, task, parcel) -> links.computeIfAbsent(
                            new Link(from, new Task(stage.number(), task)), absent -> new ArrayDeque<>())
                    .add(parcel);
        }
    }
}
