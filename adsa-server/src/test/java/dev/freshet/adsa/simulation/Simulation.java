package dev.freshet.adsa.simulation;

import dev.freshet.records.Resources;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One run: senders and staging area take steps in a random order under faults, then faults end and all must load. */
final class Simulation {

    private static final int MOST_STEPS_TO_CATCH_UP = 100_000;

    /**
     * What happened in a run that kept every promise.
     *
     * @param lastDraw depends on how many random choices were made, so runs that part ways differ in it
     */
    record Outcome(int rows, int commits, Set<Fault> faults, long lastDraw) {}

    private final Chance chance;
    private final Oracle oracle;
    private final StagingMachine staging;
    private final List<SenderMachine> senders = new ArrayList<>();

    private Simulation(Scenario scenario, Chance chance, Storage.Kind kind, Path folder, Resources resources) {
        this.chance = chance;
        Storage storage = resources.add(Storage.open(kind, scenario, folder));
        oracle = new Oracle(scenario, storage.tables());
        Warehouse warehouse = new WatchedWarehouse(storage.warehouse(), chance, oracle);
        RemoteServices services = resources.add(
                new RemoteServices(chance, () -> new WarehouseTarget(warehouse, scenario.warehouse(folder), folder)));
        staging = new StagingMachine(scenario, chance, oracle, storage.shelf(), services, folder);
        resources.add(staging::die);
        for (int number = 1; number <= scenario.senders; number++) {
            senders.add(new SenderMachine("till-" + number, scenario, chance, oracle, staging));
        }
    }

    /** Runs a seed in a folder that it may fill. Whatever goes wrong is the cause of the error that it throws. */
    static Outcome run(long seed, Storage.Kind kind, Path folder) {
        Chance chance = new Chance(seed);
        Scenario scenario = new Scenario(chance);
        try (Resources resources = new Resources()) {
            return new Simulation(scenario, chance, kind, folder, resources).run(kind.troubledSteps);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "seed " + seed + " failed: " + e.getMessage() + "\n" + rerun(seed, kind) + "\n" + scenario, e);
        }
    }

    private static String rerun(long seed, Storage.Kind kind) {
        String counts = kind == Storage.Kind.REAL
                ? "-Dfreshet.seeds=0 -Dfreshet.realSeeds=1"
                : "-Dfreshet.seeds=1 -Dfreshet.realSeeds=0";
        return "rerun: mvn test -pl adsa-server -am -Dtest=SimulationTest -Dsurefire.failIfNoSpecifiedTests=false"
                + " -Dfreshet.firstSeed=" + seed + " " + counts;
    }

    private Outcome run(int troubledSteps) {
        for (int step = 0; step < troubledSteps; step++) {
            step();
        }
        chance.endFaults();
        senders.forEach(SenderMachine::stopProducing);
        for (int step = 0; !senders.stream().allMatch(SenderMachine::hasHeardThatAllIsLoaded); step++) {
            if (step == MOST_STEPS_TO_CATCH_UP) {
                throw new Violation(Violation.Kind.STUCK, "the faults have ended, yet not all is loaded");
            }
            step();
        }
        return new Outcome(oracle.stagedRows(), oracle.commits(), chance.struck(), chance.random.nextLong());
    }

    private void step() {
        chance.pass(Duration.ofMillis(chance.below(3)));
        Machine machine = chance.oneIn(4) ? chance.pickFrom(senders) : staging;
        machine.step();
    }
}
