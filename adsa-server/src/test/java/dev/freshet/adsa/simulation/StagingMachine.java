package dev.freshet.adsa.simulation;

import static dev.freshet.adsa.simulation.Violation.Kind.LOST;

import dev.freshet.adsa.ingest.IngestProtocol;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.log.EntryReader;
import dev.freshet.adsa.log.LogAppender;
import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.runtime.CheckpointShelf;
import dev.freshet.adsa.runtime.SteppedStagingArea;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.LogEntry;
import dev.freshet.warehouse.load.LoadSettings;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;

/** The staging area's process. Each step is a step of one of its threads. */
final class StagingMachine extends Machine {
    private final Scenario scenario;
    private final List<String> groups;
    private final List<LoadSettings> loaders;
    private final Oracle oracle;
    private final CheckpointShelf shelf;
    private final RemoteServices services;
    private final List<Cable> cables = new ArrayList<>();
    private final Deque<Runnable> answers = new ArrayDeque<>();
    private QueuedLog log;
    private EntryReader unseenEntries;
    private SteppedStagingArea area;
    private IngestProtocol ingest;

    StagingMachine(
            Scenario scenario,
            Chance chance,
            Oracle oracle,
            CheckpointShelf shelf,
            RemoteServices services,
            Path folder) {
        super(chance);
        this.scenario = scenario;
        this.groups = scenario.groups();
        this.loaders = scenario.loaders(folder.resolve("scratch"));
        this.oracle = oracle;
        this.shelf = new CrashingShelf(shelf, chance, this::stepLog);
        this.services = services;
    }

    Cable connect() {
        Cable cable = new Cable(ingest);
        cables.add(cable);
        return cable;
    }

    @Override
    void start() {
        chance.setWallClock();
        LogAppender stager = new LogAppender(disk, new LogLimits(scenario.logBytes), chance::now, Scenario.LOG_ID);
        if (stager.lastPosition() < oracle.stagedPosition()) {
            throw new Violation(LOST, "the log lacks position " + oracle.stagedPosition() + ", which was acknowledged");
        }
        unseenEntries = stager.readAfter(oracle.stagedPosition());
        showOracle();
        log = new QueuedLog(stager);
        area = new SteppedStagingArea(scenario.plan, loaders, stager, log, shelf, services, chance::nanos);
        ingest = new IngestProtocol(log, null, scenario.plan.sources(), IngestSecurity.NONE, answers::add);
    }

    @Override
    void work() {
        switch (chance.below(8)) {
            case 0, 1 -> serveSenders();
            case 2 -> stepLog();
            case 3, 4 -> runTurns();
            case 5 -> prepare(chance.pickFrom(groups));
            case 6 -> area.commit(chance.pickFrom(groups));
            default -> keepHouse();
        }
    }

    @Override
    void die() {
        cables.forEach(Cable::close);
        cables.clear();
        answers.clear();
        shelf.abandon();
        if (area != null) {
            area.close();
        }
    }

    /** A start may find the services out of reach, and a claim that arrives late fences off whoever is running. */
    @Override
    boolean isExplained(FreshetException stop) {
        return stop.getMessage().contains(RemoteServices.NO_ANSWER)
                || (services.wasClaimedLate() && stop.getMessage().contains("another staging area"));
    }

    private void serveSenders() {
        cables.removeIf(Cable::isClosed);
        cables.forEach(cable -> cable.deliver(chance));
        if (!chance.oneIn(3)) {
            while (!answers.isEmpty()) {
                answers.remove().run();
            }
        }
    }

    private void stepLog() {
        if (log.step()) {
            showOracle();
            area.logGrew();
        }
        cables.forEach(cable -> cable.afterLogStep(chance));
    }

    private void showOracle() {
        for (LogEntry entry = unseenEntries.poll(); entry != null; entry = unseenEntries.poll()) {
            oracle.staged(entry);
        }
    }

    private void runTurns() {
        int left = chance.pick(1, 10, 200);
        while (left > 0 && area.runTurn()) {
            left--;
        }
    }

    private void prepare(String group) {
        for (int left = chance.pick(1, 4, 16); left > 0; left--) {
            area.prepare(group);
        }
    }

    private void keepHouse() {
        try {
            area.keepHouse();
        } catch (InterruptedException e) {
            throw new CancellationException("the flow had no turn to run, yet never came to rest");
        }
        if (chance.oneIn(20)) {
            log.appendTick();
        }
    }
}
