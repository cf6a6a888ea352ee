package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.MeasuredFigures;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.testing.DatabaseServer;
import java.time.Duration;

/**
 * What all contests share.
 *
 * @param size the share of each contest's full size to run
 * @param heap Freshet's
 */
record SpeedRig(
        Workspace workspace, DatabaseServer mysql, MeasuredFigures figures, int runs, double size, String heap) {
    RunningService freshet(String yaml) throws Exception {
        return RunningService.start(mysql.newDatabase(), yaml, heap);
    }

    Duration scaled(Duration full) {
        return Duration.ofMillis((long) (full.toMillis() * size));
    }
}
