package dev.freshet.adsa.meter;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a meter's fit in the data folder. A fit is only advice, so no trouble with it stops the staging area. */
public final class FitKeeper implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FitKeeper.class);
    private static final long SAVE_EVERY_NANOS = Duration.ofSeconds(10).toNanos();

    private final FlowMeter meter;
    private final Path folder;
    private long savedNanos = System.nanoTime();
    private Instant savedUntil = Instant.MIN;
    private boolean failureLogged;

    public FitKeeper(FlowMeter meter, Path folder) {
        this.meter = meter;
        this.folder = folder;
    }

    public FlowMeter meter() {
        return meter;
    }

    /** The meter's fit, or the saved one while that says more. */
    public ModelFit best() {
        return better(meter.fit());
    }

    /** To be called several times a second while rows come. */
    public synchronized void doDueWork() {
        meter.doDueWork();
        if (System.nanoTime() - savedNanos >= SAVE_EVERY_NANOS) {
            savedNanos = System.nanoTime();
            save(meter.fit());
        }
    }

    @Override
    public synchronized void close() {
        save(meter.lastFit());
    }

    private ModelFit better(ModelFit fresh) {
        return fresh.hasEnough()
                ? fresh
                : saved().filter(old -> old.hasEnough() || !fresh.sawRows()).orElse(fresh);
    }

    private Optional<ModelFit> saved() {
        try {
            return ModelFit.savedIn(folder, meter.plan());
        } catch (FreshetException unreadable) {
            LOG.debug("the saved fit is passed over", unreadable);
            return Optional.empty();
        }
    }

    private void save(ModelFit fit) {
        if (!fit.sawRows() || fit.takenAt().equals(savedUntil) || !better(fit).equals(fit)) {
            return;
        }
        try {
            fit.saveIn(folder);
            savedUntil = fit.takenAt();
        } catch (IOException e) {
            if (!failureLogged) {
                LOG.warn("{}: cannot save the fit of the queue model: {}", folder, Messages.reason(e));
            }
            failureLogged = true;
        }
    }
}
