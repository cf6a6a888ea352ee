package dev.freshet.experiments.forecast;

import dev.freshet.adsa.forecast.Fit;
import dev.freshet.engine.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where the measurements of one flow and one kind of source are kept, so that flows can be run one at a time. */
record Results(Path root, Shape shape, Arrivals arrivals) {
    boolean exist() {
        return Files.exists(folder().resolve("capacity"));
    }

    void save(int percent, Fit fit) throws IOException {
        fit.saveIn(Files.createDirectories(folder().resolve(Integer.toString(percent))));
    }

    Fit at(int percent, Plan plan) {
        return Fit.savedIn(folder().resolve(Integer.toString(percent)), plan).orElseThrow();
    }

    void saveCapacity(double rowsPerSecond) throws IOException {
        Files.writeString(folder().resolve("capacity"), Double.toString(rowsPerSecond));
    }

    double capacity() throws IOException {
        return Double.parseDouble(Files.readString(folder().resolve("capacity")));
    }

    private Path folder() {
        return root.resolve(shape + "-" + arrivals);
    }
}
