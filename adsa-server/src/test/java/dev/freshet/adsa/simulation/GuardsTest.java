package dev.freshet.adsa.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Shows that the simulation has teeth. Each test takes a guard out of the product, and needs one of the seeds that every
 * build runs to find a row lost or doubled. A part that merely stops or throws does not count.
 */
class GuardsTest {
    @TempDir
    Path folder;

    /** The table services and the position row both compare fences. With one fence for all, neither sees a difference. */
    @Test
    void withoutFencesADeadStagingAreasPartsAreCommitted() throws Exception {
        assertFinds("(DOUBLED|LOST): table .*", new Sabotage().returning("dev.freshet.warehouse.Claim", "fence", 1L));
    }

    /** The position row does not cover for this: it sees a rightful commit, and not whose parts came with it. */
    @Test
    void soTheyAreIfOnlyTheTableServicesIgnoreFences() throws Exception {
        assertFinds(
                "(DOUBLED|LOST): table .*",
                new Sabotage().emptying("dev.freshet.warehouse.protocol.StagedParts", "admit"));
    }

    /** The chain of hashes covers for the duplicate check, by refusing a block that does not follow the last. */
    @Test
    void withoutTheDuplicateCheckLateBlocksAreLoadedTwice() throws Exception {
        assertFinds(
                "DOUBLED: table .*",
                new Sabotage()
                        .returning("dev.freshet.adsa.log.DuplicateBlockFilter", "isDuplicate", false)
                        .returning("dev.freshet.records.block.BlockCodec", "follows", true));
    }

    @Test
    void withoutFsyncAPowerCutLosesWhatWasAcknowledgedOrFlushed() throws Exception {
        Sabotage noFsync = new Sabotage().skipping("dev.freshet.records.log.LogRecordWriter", "syncAndMark", "sync");

        assertFinds("LOST: the log lacks .* acknowledged", noFsync);
        assertFinds("LOST: the spool lacks .* flushed", noFsync);
    }

    private void assertFinds(String pattern, Sabotage product) throws ReflectiveOperationException {
        assertThat(product.firstFinding(pattern, SimulationTest.USUAL_SEEDS, folder))
                .matches(pattern);
    }
}
