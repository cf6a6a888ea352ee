package dev.freshet.connectors.spool;

import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.formats.RawRecords;
import dev.freshet.formats.ReadSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.type.Times;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends one spool's entries down one feed, and trims the spool of those that are staged. */
final class SpoolShipment implements AutoCloseable {
    private final SpoolFolder spool;
    private final SourceFeed feed;
    private final Duration patience;
    private final Consumer<String> notices;
    private final boolean keyed;
    private final RawRecords records;
    private @Nullable SpoolReader reader;
    /** After the last entry that was taken whole. */
    private SpoolCursor taken;

    private SpoolCursor sent;
    /** The segment that the records come from. */
    private long origin;

    private long trimmedBefore;
    private OptionalLong sentThroughNanos = OptionalLong.empty();

    SpoolShipment(
            SpoolFolder spool, SourceFeed feed, ReadSettings settings, Duration patience, Consumer<String> notices) {
        this.spool = spool;
        this.feed = feed;
        this.patience = patience;
        this.notices = notices;
        this.keyed = settings.source().isKeyed();
        this.records = new RawRecords(settings);
        this.taken = feed.cursor()
                .map(text -> SpoolCursor.parse(text, settings.source().name()))
                .orElse(SpoolCursor.START);
        this.sent = taken;
        this.origin = taken.segment();
    }

    /** Sends what has been committed, up to about a block of it. False if there was nothing. */
    boolean shipSome() throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        SpoolEntry last = null;
        for (SpoolEntry entry = nextEntry(); entry != null; entry = records.isFull() ? null : nextEntry()) {
            take(entry);
            last = entry;
        }
        boolean atEnd = !records.isFull() && (reader == null || !reader.awaitsWriter());
        reportLosses();
        send();
        trim();
        if (atEnd) {
            sentThroughNanos = OptionalLong.of(startNanos);
        } else if (last != null) {
            // The programs that write a spool run on this machine, so an entry's time is by this machine's clock.
            long ageMicros = Times.truncatedMicros(Instant.now()) - last.micros();
            if (ageMicros >= 0) {
                sentThroughNanos = OptionalLong.of(System.nanoTime() - TimeUnit.MICROSECONDS.toNanos(ageMicros));
            }
        }
        return last != null;
    }

    /** The moment of {@link System#nanoTime} before which all that was committed has been sent, once one is known. */
    OptionalLong sentThroughNanos() {
        return sentThroughNanos;
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
        }
    }

    private @Nullable SpoolEntry nextEntry() throws IOException {
        if (reader == null) {
            if (spool.newest() == 0 && !taken.hasEntry()) {
                return null;
            }
            reader = SpoolReader.open(spool, taken, patience);
        }
        return reader.next();
    }

    private void take(SpoolEntry entry) throws InterruptedException, IOException {
        if (entry.segment() != origin) {
            send();
            trim();
            origin = entry.segment();
        }
        entry.forEachChange((kind, from, to) -> {
            if (kind == SpoolEntry.CLEAR) {
                clear(entry);
                return;
            } else if (records.isFull()) {
                feed.sendFragment(List.of(build()));
            }
            Op op = kind == SpoolEntry.DELETE ? Op.DELETE : Op.INSERT;
            records.add(op, entry.micros(), entry.offset(), entry.bytes(), from, to);
        });
        taken = taken.after(entry);
    }

    /** Emptying is an entry of its own, and goes as a snapshot of no rows. Rows with no key stay, as they always do. */
    private void clear(SpoolEntry entry) throws InterruptedException {
        if (keyed) {
            send();
            Instant time = Instant.EPOCH.plus(entry.micros(), ChronoUnit.MICROS);
            Changes none = build();
            var whole = new Snapshot.Part(new Snapshot(Optional.of(time), Optional.empty()), true, true, none.rows());
            taken = taken.after(entry);
            send(none.as(whole));
        }
    }

    /** As a reject too, which outlasts the agent's output. */
    private void reportLosses() {
        long lost = spool.lost();
        if (lost > taken.lost()) {
            String loss = "its programs could not spool " + (lost - taken.lost()) + " of their transactions, as on a "
                    + "full disk; send the whole store with --snapshot";
            notices.accept(spool + ": " + loss);
            records.refuse(new UnreadableRow(taken.offset(), loss, ""));
            taken = taken.withLost(lost);
        }
    }

    private void send() throws InterruptedException {
        if (!taken.equals(sent)) {
            send(build());
        }
    }

    private void send(Changes changes) throws InterruptedException {
        feed.send(List.of(changes), taken.format());
        sent = taken;
    }

    private Changes build() {
        return records.build(spool.segment(origin).toString());
    }

    /** The cursor's own segment stays, so that the next run can check it. */
    private void trim() throws IOException, InterruptedException {
        if (sent.segment() > trimmedBefore) {
            feed.awaitStaged();
            spool.trimBefore(sent.segment());
            trimmedBefore = sent.segment();
        }
    }
}
