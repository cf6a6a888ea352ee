package dev.freshet.experiments.paper;

import dev.freshet.experiments.rig.RowAgeProbe;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.testing.TestDatabase;
import java.util.List;

/** Where the staging area stands, which decides which of its two links is the slow one. */
final class PlacementExperiment {
    private static final List<Integer> DELAYS_MILLIS = List.of(0, 5, 20);

    private record Place(String name, boolean farFromSource, boolean farFromWarehouse) {
        int slowLinks() {
            return (farFromSource ? 1 : 0) + (farFromWarehouse ? 1 : 0);
        }
    }

    private static final List<Place> PLACES = List.of(
            new Place("at the warehouse", true, false),
            new Place("at the source", false, true),
            new Place("apart", true, true));

    private PlacementExperiment() {}

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("Where the staging area stands", "ms each way");
        TestDatabase database = lab.mysql().newDatabase();
        try (ServicesApart services = new ServicesApart(database);
                SlowLink toWarehouse = new SlowLink(services.address());
                RunningService staging = RunningService.startThrough(
                        toWarehouse.address(), database, RunningService.pipeline("ticks"), "256m");
                SlowLink toStaging = new SlowLink(staging.address());
                FlowRegulator sender =
                        staging.sender("source").to(toStaging.address()).open()) {
            RowAgeProbe pulse = lab.warmPulse(staging, List.of(sender));
            for (int run = 0; run < lab.runs(); run++) {
                for (int delay : DELAYS_MILLIS) {
                    for (Place place : PLACES) {
                        toStaging.delayEachWay(place.farFromSource() ? delay : 0);
                        toWarehouse.delayEachWay(place.farFromWarehouse() ? delay : 0);
                        RowAgeProbe.Ages ages =
                                pulse.measure(PaperRig.PAPER_RATE, lab.window().dividedBy(2));
                        if (ages.millis(50) < delay * place.slowLinks()) {
                            throw new IllegalStateException(place.name() + ": rows went round a slow link");
                        }
                        findings.addAges(place.name(), delay, ages);
                    }
                }
            }
            pulse.requireAllRows();
        }
        return findings;
    }
}
