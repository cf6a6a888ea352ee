package dev.freshet.adsa.alerts;

import dev.freshet.adsa.alerts.OutboxLedger.Origin;
import dev.freshet.engine.flow.driver.RowWatcher;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.step.Moment;
import dev.freshet.pipeline.sections.AlertSettings;
import dev.freshet.pipeline.sections.AlertSettings.WhenFull;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.pack.JsonFormatter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One entry of {@code alerts}: it puts each row that its step adds into an outbox, and posts them in order. */
public final class WebhookAlert implements RowWatcher, AutoCloseable {
    /**
     * How an alert fares. Deliveries, failures and drops are counted from the start of the process.
     *
     * @param overflow what its outbox does for want of room
     * @param error why the last attempt failed; empty if it did not
     */
    public record Status(
            String name, long waiting, long delivered, long failures, long dropped, Overflow overflow, String error) {
        /** Says what the full outbox costs, and why it does not empty. */
        public String describeOverflow() {
            String cost = overflow == Overflow.DROPPING ? dropped + " dropped for good" : "senders are held back";
            return "alert " + name + ": " + cost + ", as its outbox reached max_size"
                    + (error.isEmpty() ? "" : "; " + error);
        }
    }

    /** What an outbox does for want of room. */
    public enum Overflow {
        NONE,
        /** It is full, so senders are held back. */
        HOLDING,
        /** It has dropped alerts, and has not emptied since. */
        DROPPING
    }

    private static final Logger LOG = LoggerFactory.getLogger(WebhookAlert.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 10_000;

    private final String pipeline;
    private final String name;
    private final String logId;
    private final Schema schema;
    private final int[] columns;
    private final WebhookClient webhook;
    private final AlertOutbox outbox;
    private final WhenFull whenFull;
    private Origin last = new Origin(0, 0);
    private boolean dropping;
    private boolean holdLogged;
    private long delivered;
    private long deliveredNanos = System.nanoTime();
    private long failures;
    private long failuresInARow;
    private long dropped;
    private String error = "";

    /** Opens its outbox in the folder. The log's id and its last position are those of the staging log. */
    public WebhookAlert(String pipeline, Plan.Alert planned, Path folder, String logId, long logEnd) {
        AlertSettings settings = planned.settings();
        Schema all = planned.from().shape().schema();
        this.pipeline = pipeline;
        this.name = settings.name();
        this.logId = logId;
        this.schema = all.select(planned.from().shape().visible());
        this.columns = all.indexesOf(schema.names());
        this.webhook = new WebhookClient(settings.webhook(), settings.headers());
        this.whenFull = settings.whenFull();
        this.outbox =
                new AlertOutbox(LocalDisk.lock(folder.resolve(name)), settings.maxBytes(), whenFull, logId, logEnd);
    }

    @Override
    public void saw(Moment moment, RowPack rows) {
        RowPack visible = rows.withColumns(schema, List.of(rows.columns(columns)));
        for (int row = 0; row < rows.size(); row++) {
            if (!rows.isRetraction(row)) {
                raise(moment, visible, row);
            }
        }
        logHold();
    }

    /** Whether its outbox is full and must not drop, so that nothing more should reach the steps. It never waits. */
    public boolean isHolding() {
        return whenFull == WhenFull.HOLD && outbox.isFull();
    }

    /** Whether it is holding, with a webhook that fails and has taken nothing for that long. */
    public synchronized boolean isStuckFor(Duration patience) {
        return isHolding() && failuresInARow > 0 && System.nanoTime() - deliveredNanos > patience.toNanos();
    }

    /** Posts until it is interrupted. An alert is tried until it is taken, and those behind it wait. */
    public void post() throws InterruptedException {
        while (true) {
            AlertNotice notice = outbox.take();
            for (long pause = FIRST_PAUSE_MILLIS; !attempt(notice); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
                Thread.sleep(pause);
            }
        }
    }

    /** Waits until the outbox has room, or the webhook has failed that often in a row. */
    public synchronized void awaitRoom(int failuresToBear) throws InterruptedException {
        while (isHolding() && failuresInARow < failuresToBear) {
            wait();
        }
    }

    /** Waits until no alert does, the deadline passes, or the webhook has failed that often in a row. */
    public synchronized void awaitDelivered(long deadlineNanos, int failuresToBear) throws InterruptedException {
        while (outbox.waiting() > 0 && failuresInARow < failuresToBear && deadlineNanos - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
        }
        if (outbox.waiting() > 0) {
            LOG.warn("alert {}: {} not yet posted; the next start goes on with them", name, outbox.waiting());
        }
    }

    /** Makes the alerts so far durable, which must come before any checkpoint of the state that raised them. */
    public void sync() {
        outbox.sync();
    }

    public synchronized Status status() {
        Overflow overflow = dropping ? Overflow.DROPPING : isHolding() ? Overflow.HOLDING : Overflow.NONE;
        return new Status(name, outbox.waiting(), delivered, failures, dropped, overflow, error);
    }

    @Override
    public void close() {
        outbox.close();
    }

    private void raise(Moment moment, RowPack rows, int row) {
        Origin origin = new Origin(moment.position(), last.position() == moment.position() ? last.ordinal() + 1 : 1);
        last = origin;
        if (!outbox.offer(origin, () -> notice(origin, moment, JsonFormatter.format(rows, row)))) {
            noteDrop();
        }
    }

    /** The names are identifiers, which need no escaping. */
    private AlertNotice notice(Origin origin, Moment moment, String row) {
        String id = Digest.hex(logId + '\0' + name + '\0' + origin.position() + '\0' + origin.ordinal());
        return new AlertNotice(
                id,
                "{\"id\":\"" + id + "\",\"pipeline\":\"" + pipeline + "\",\"alert\":\"" + name + "\",\"staged_at\":\""
                        + Times.instant(moment.stagedMicros()) + "\",\"row\":" + row + "}");
    }

    /** A slow webhook fills its outbox again and again, which is logged once until the outbox has emptied. */
    private synchronized void logHold() {
        if (isHolding() && !holdLogged) {
            LOG.warn("alert {}: the outbox has reached max_size; senders are held back until it has room", name);
            holdLogged = true;
        }
    }

    private synchronized void noteDrop() {
        if (!dropping) {
            LOG.error("alert {}: the outbox has reached max_size; new alerts are dropped until it has room", name);
        }
        dropping = true;
        dropped++;
    }

    private boolean attempt(AlertNotice notice) throws InterruptedException {
        Optional<String> refusal = webhook.post(notice);
        if (refusal.isEmpty()) {
            outbox.delivered();
        }
        note(refusal.orElse(""));
        return refusal.isEmpty();
    }

    private synchronized void note(String outcome) {
        if (outcome.isEmpty()) {
            delivered++;
            deliveredNanos = System.nanoTime();
            failuresInARow = 0;
            dropping &= outbox.waiting() > 0;
            holdLogged &= outbox.waiting() > 0;
        } else {
            failures++;
            failuresInARow++;
        }
        if (outcome.isEmpty() && !error.isEmpty()) {
            LOG.info("alert {} is posting again", name);
        } else if (!outcome.equals(error)) {
            LOG.warn("alert {} waits, and is tried again: {}", name, outcome);
        }
        error = outcome;
        notifyAll();
    }
}
