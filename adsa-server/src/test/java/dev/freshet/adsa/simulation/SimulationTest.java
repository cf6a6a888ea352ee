package dev.freshet.adsa.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SimulationTest {
    static final int USUAL_SEEDS = 100;

    private static final long FIRST_SEED = Long.getLong("freshet.firstSeed", 0);
    private static final int SEEDS = Integer.getInteger("freshet.seeds", USUAL_SEEDS);
    private static final int REAL_SEEDS = Integer.getInteger("freshet.realSeeds", 2);

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS);
    }

    static LongStream realSeeds() {
        return LongStream.range(FIRST_SEED, FIRST_SEED + REAL_SEEDS);
    }

    @ParameterizedTest(name = "seed {0}", allowZeroInvocations = true)
    @MethodSource("seeds")
    void everyRowIsLoadedOnceWhateverFails(long seed) {
        Simulation.run(seed, Storage.Kind.MODELLED, folder);
    }

    @ParameterizedTest(name = "seed {0}", allowZeroInvocations = true)
    @MethodSource("realSeeds")
    void soItIsOnDuckDbAndRocksDb(long seed) {
        Simulation.run(seed, Storage.Kind.REAL, folder);
    }

    @Test
    void aSeedGivesTheSameRunEachTimeAndAFewMeetEveryFault() {
        List<Simulation.Outcome> outcomes = firstOutcomes();

        assertThat(firstOutcomes()).isEqualTo(outcomes).doesNotHaveDuplicates();
        assertThat(outcomes).flatMap(Simulation.Outcome::faults).contains(Fault.values());
        assertThat(outcomes).allMatch(outcome -> outcome.rows() > 0 && outcome.commits() > 0);
    }

    private List<Simulation.Outcome> firstOutcomes() {
        return LongStream.range(0, 10)
                .mapToObj(seed -> Simulation.run(seed, Storage.Kind.MODELLED, folder))
                .toList();
    }
}
