package dev.freshet.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.FreshetException;
import dev.freshet.warehouse.load.LoadListener;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.LoadedCommit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/** Remembers what a loader said. */
public final class Heard implements LoadListener {
    public final List<LoadedCommit> commits = new CopyOnWriteArrayList<>();
    public final List<LoadStatus> statuses = new CopyOnWriteArrayList<>();
    public final List<FreshetException> failures = new CopyOnWriteArrayList<>();
    public final Semaphore room = new Semaphore(0);

    @Override
    public void loaded(LoadedCommit commit) {
        commits.add(commit);
    }

    @Override
    public void roomAgain() {
        room.release();
    }

    @Override
    public void statusChanged(LoadStatus status) {
        statuses.add(status);
    }

    @Override
    public void failed(FreshetException cause) {
        failures.add(cause);
        room.release();
    }

    public List<Long> positions() {
        return commits.stream().map(LoadedCommit::position).toList();
    }

    public void awaitLoaded(long position) {
        until(() -> positions().contains(position) || !failures.isEmpty());
        assertThat(failures).isEmpty();
    }

    public static void until(BooleanSupplier condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(Duration.ofSeconds(30))
                .until(condition::getAsBoolean);
    }
}
