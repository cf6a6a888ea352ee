package dev.freshet.experiments.forecast;

import dev.freshet.adsa.meter.ModelFit;
import dev.freshet.engine.plan.Plan;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps all that the meter saw in each turn of one flow and one kind of source. So flows can be run one at a time, and a
 * changed model can be scored on old measurements.
 */
record ForecastResults(Path root, FlowShape shape, ArrivalPattern arrivals) {
    boolean exist() {
        return Files.exists(capacityFile());
    }

    /** Replaces what was there. */
    void save(InterleavedLoads turns) throws IOException {
        if (Files.exists(folder())) {
            DurableFiles.deleteTree(folder());
        }
        for (int percent : turns.percents()) {
            List<ModelFit> fits = turns.at(percent);
            for (int turn = 0; turn < fits.size(); turn++) {
                fits.get(turn).saveIn(Files.createDirectories(folder(percent, turn)));
            }
        }
        Files.writeString(capacityFile(), Double.toString(turns.capacity()));
    }

    List<ModelFit> turnsAt(int percent, Plan plan) {
        List<ModelFit> turns = new ArrayList<>();
        while (Files.exists(folder(percent, turns.size()))) {
            turns.add(ModelFit.savedIn(folder(percent, turns.size()), plan).orElseThrow());
        }
        return turns;
    }

    double capacity() throws IOException {
        return Double.parseDouble(Files.readString(capacityFile()));
    }

    private Path capacityFile() {
        return folder().resolve("capacity");
    }

    private Path folder(int percent, int turn) {
        return folder().resolve(percent + "-" + turn);
    }

    private Path folder() {
        return root.resolve(shape + "-" + arrivals);
    }
}
