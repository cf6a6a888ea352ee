package dev.freshet.experiments.chaos;

import dev.freshet.experiments.rig.MarkdownTable;
import dev.freshet.records.Resources;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Kills come in bursts, too close together for the victims to recover, and rows must flow again after each burst. The
 * seed fixes the rows, the victims and the pauses; where in its work a kill finds a process is left to chance.
 */
@Command(
        name = "chaos",
        description =
                "Kills senders, the staging area, the table services and mysqld at random, then audits every row.")
public final class ChaosExperiment implements Callable<Integer> {
    private static final List<KilledProcess> VICTIMS = List.of(KilledProcess.values());
    private static final int MOST_KILLS_IN_A_BURST = 6;
    private static final int LONGEST_PAUSE_MILLIS = 1_000;
    private static final int BURSTS_BETWEEN_MISTAKES = 20;

    @Option(names = "--kills")
    private int kills = 200;

    @Option(names = "--senders")
    private int senders = 3;

    @Option(names = "--seed")
    private long seed = 1;

    private final Map<KilledProcess, Integer> killed = new EnumMap<>(KilledProcess.class);
    private int killedWhileStarting;
    private int bursts;
    private int cuts;
    private int mistakes;

    @Override
    public Integer call() throws Exception {
        try (Resources resources = new Resources()) {
            ChaosDeployment site = new ChaosDeployment(seed, senders, resources);
            try {
                return run(site);
            } catch (Exception e) {
                System.err.print("failed with seed " + seed + "\n" + site.outputs());
                throw e;
            }
        }
    }

    private int run(ChaosDeployment site) throws Exception {
        site.awaitFlow();
        site.backUp();
        site.awaitFlow();
        RandomGenerator random = new SplittableRandom(seed);
        try (ConsistencyReader reader = new ConsistencyReader(site.database())) {
            for (int done = 0; done < kills; bursts++) {
                int size = Math.min(kills - done, 1 + random.nextInt(MOST_KILLS_IN_A_BURST));
                burst(site, size, random);
                site.awaitFlow();
                if (bursts % BURSTS_BETWEEN_MISTAKES == 0) {
                    makeMistakes(site);
                }
                done += size;
                System.err.println(done + " kills; rows flow again");
            }
            WarehouseAudit audit = WarehouseAudit.of(site.database(), seed, site.finish());
            reader.check();
            System.out.print(report(reader, audit));
            return audit.lost() == 0 && audit.doubled() == 0 && reader.failures() == 0 ? 0 : 1;
        }
    }

    private void burst(ChaosDeployment site, int size, RandomGenerator random)
            throws IOException, InterruptedException {
        // First a cut, while rows are flowing, and then others among the kills.
        for (int kill = 0; kill < size; kill++) {
            if (kill == 0 || random.nextInt(3) == 0) {
                cuts += site.cut(random);
            }
            Thread.sleep(random.nextInt(LONGEST_PAUSE_MILLIS));
            KilledProcess victim = VICTIMS.get(random.nextInt(VICTIMS.size()));
            killedWhileStarting += site.kill(victim, random) ? 1 : 0;
            killed.merge(victim, 1, Integer::sum);
        }
    }

    private void makeMistakes(ChaosDeployment site) throws Exception {
        for (WrongDataFolder mistake : WrongDataFolder.values()) {
            site.make(mistake);
            site.awaitFlow();
            mistakes++;
        }
    }

    private MarkdownTable report(ConsistencyReader reader, WarehouseAudit audit) {
        MarkdownTable table = new MarkdownTable("what", "count");
        killed.forEach((victim, count) -> table.add(List.of("`kill -9` of " + victim.description, count)));
        table.add(List.of("of those, while the victim was starting or recovering", killedWhileStarting));
        table.add(List.of("bursts of kills, after each of which rows flowed from every sender", bursts));
        table.add(List.of("connections cut", cuts));
        table.add(List.of("second staging areas, all refused", mistakes));
        table.add(List.of("reader's checks", reader.checks()));
        table.add(List.of("reader's checks that failed", reader.failures()));
        table.add(List.of("rows", audit.rows()));
        table.add(List.of("lost", audit.lost()));
        table.add(List.of("doubled", audit.doubled()));
        return table;
    }
}
