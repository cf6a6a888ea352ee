package dev.freshet.connectors.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.RandomMigrations;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dfreshet.seeds=N} tries more histories. */
class RandomMigrationsTest {
    private static final int ROUNDS = 6;

    static Stream<Arguments> seeds() {
        return IntStream.range(0, Integer.getInteger("freshet.seeds", 1))
                .boxed()
                .flatMap(seed -> Stream.of(Flavor.values()).map(flavor -> Arguments.of(flavor, seed)));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTablesEndAsTheSourceHasThemAndNoValueEverLandsInAnotherColumn(Flavor flavor, int seed) {
        try (SourceFixture source = new SourceFixture(flavor)) {
            Random random = new Random(31L * seed + flavor.name().length());
            RandomMigrations migrations = new RandomMigrations(source.database, random.nextLong());
            source.declare("t", RandomMigrations.KEYED_COLUMNS);
            source.declare("log", RandomMigrations.KEYLESS_COLUMNS);
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    playRound(source, migrations, random);
                }
                source.staging.afterCommit(() -> {});
                try (var run = source.run()) {
                    requireEqual(source, run);
                    if (seed % 8 == 7) {
                        migrations.dropFollowedColumn();
                        assertThat(run.failure()).hasMessageContaining("has no column \"b\"");
                    }
                }
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(migrations + "\n" + String.join("\n", source.staging.notices()), e);
            }
        }
    }

    /** Some steps while the agent is down, and some while it runs. In half of the rounds it crashes after a block. */
    private static void playRound(SourceFixture source, RandomMigrations migrations, Random random) {
        Runnable someSteps = () -> IntStream.range(0, random.nextInt(7)).forEach(step -> migrations.step());
        boolean crashes = random.nextBoolean();
        AtomicInteger blocksLeft = new AtomicInteger(random.nextInt(12));
        source.staging.afterCommit(() -> {
            if (crashes && blocksLeft.getAndDecrement() == 0) {
                throw new CancellationException();
            }
        });
        someSteps.run();
        try (var run = source.run()) {
            if (crashes) {
                someSteps.run();
                run.failureSoFar().ifPresent(failure -> assertThat(failure).matches(RandomMigrationsTest::isOutage));
            } else {
                requireEqual(source, run);
                migrations.caughtUp();
                someSteps.run();
                requireEqual(source, run);
                migrations.caughtUp();
            }
        }
    }

    private static boolean isOutage(RuntimeException failure) {
        return failure instanceof CancellationException
                || (failure instanceof FreshetException known && known.fault() == Fault.ENVIRONMENT);
    }

    private static void requireEqual(SourceFixture source, RecordingStaging.Run run) {
        source.catchUp(run, "t", "log");
        assertThat(source.staging.table("t"))
                .containsExactlyInAnyOrderElementsOf(source.database.rows(RandomMigrations.KEYED_QUERY));
        assertThat(source.staging.history("log"))
                .containsExactlyInAnyOrderElementsOf(source.database.rows(RandomMigrations.KEYLESS_QUERY));
        assertThat(source.staging.history("t"))
                .allMatch(row -> row.startsWith("-") || row.matches(RandomMigrations.ROW_FORM));
        assertThat(source.staging.rejects()).isEmpty();
    }
}
