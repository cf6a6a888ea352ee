package dev.freshet.connectors.post;

import dev.freshet.connectors.file.SenderNames;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.RecordChunk;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.bytes.Digest;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/**
 * Sends bodies to one source. A sender for each key would fill the log's memory of senders, so keys are spread over a
 * fixed number of lanes. Each has its {@link RecentKeys} in its cursor, and the older ones in a {@link KeyArchive}. Any
 * thread may post.
 */
public final class IdempotentPoster {
    private static final int LANES = 64;
    /** Files of at most 512 KiB, so that a source's keys take at most 2 GiB. */
    private static final int FILES_PER_LANE = 64;

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final long MAX_UNZIPPED_BYTES = 256 << 20;

    /** What became of a body. */
    public enum State {
        /** Its rows are in the warehouse. */
        LOADED,
        /** Its rows are durable, and will be loaded. */
        STAGED,
        /** The key was used for another body, and nothing was sent. */
        CONFLICT
    }

    /**
     * The answer to a post.
     *
     * @param duplicate whether the key had come before, so that nothing was added
     * @param rejected of the rows, as far as that is known by now
     */
    public record Outcome(State state, boolean duplicate, long rows, long rejected, List<String> notices) {}

    private final ReadSettings settings;
    private final Path keyFolder;
    private final List<Lock> lanes =
            Stream.<Lock>generate(ReentrantLock::new).limit(LANES).toList();

    /** The folder is for this source's older keys, and must stay with the staging area's log. */
    public IdempotentPoster(ReadSettings settings, Path keyFolder) {
        this.keyFolder = keyFolder;
        this.settings = settings;
    }

    /**
     * Returns once the body is durable, and loaded unless that takes longer than the wait.
     *
     * @param origin what a reject names. As with a file, its ending may tell the syntax
     */
    public Outcome post(Endpoint stagingArea, Optional<String> key, String origin, byte[] body, Duration wait)
            throws InterruptedException {
        String source = settings.source().name();
        int lane = key.map(text -> Math.floorMod(Digest.fingerprint(text), LANES))
                .orElseGet(() -> ThreadLocalRandom.current().nextInt(LANES));
        // Those with no key have lanes of their own, whose blocks need not carry the others' keys.
        String name = SenderNames.ofFeed(source, (key.isPresent() ? "post/" : "post-without-key/") + lane);
        Lock turn = lanes.get(lane);
        turn.lockInterruptibly();
        try (DirectSender sender = DirectSender.connect(stagingArea, name, PATIENCE)) {
            RecentKeys keys = RecentKeys.parse(sender.cursor(), source);
            KeyArchive archive =
                    new KeyArchive(keyFolder.resolve(Integer.toString(lane)), FILES_PER_LANE, InstantSource.system());
            Optional<PostReceipt> receipt = key.map(text -> PostReceipt.of(text, body));
            Optional<PostReceipt> earlier = receipt.flatMap(keys::earlier).or(() -> receipt.flatMap(archive::earlier));
            if (earlier.isPresent() && !earlier.equals(receipt)) {
                return new Outcome(State.CONFLICT, true, 0, 0, List.of());
            }
            List<String> notices = new ArrayList<>();
            long unreadable = earlier.isPresent()
                    ? 0
                    : send(
                            sender,
                            origin,
                            body,
                            receipt.map(added -> with(added, keys, archive))
                                    .orElse(keys)
                                    .format(),
                            notices);
            sender.awaitStaged();
            State state = sender.awaitLoaded(wait) ? State.LOADED : State.STAGED;
            DirectSender.Progress counts = sender.progress();
            return new Outcome(
                    state,
                    earlier.isPresent(),
                    counts.sentRows(),
                    Math.max(unreadable, counts.rejectedRows()),
                    notices);
        } finally {
            turn.unlock();
        }
    }

    /** No key leaves the cursor before the archive has it. All go there at once, so few posts wait for its sync. */
    private RecentKeys with(PostReceipt added, RecentKeys keys, KeyArchive archive) {
        boolean wouldForget = keys.nextToLeave()
                .filter(oldest -> archive.earlier(oldest).isEmpty())
                .isPresent();
        if (wouldForget && !archive.add(keys.receipts())) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "source " + settings.source().name() + " cannot remember more idempotency keys until older ones"
                            + " expire; nothing was taken, so try again later, and put more rows in each body");
        }
        return keys.with(added);
    }

    /** Sends one transaction, and returns how many of its rows could not be read. */
    private long send(DirectSender sender, String origin, byte[] body, String cursor, List<String> notices)
            throws InterruptedException {
        long unreadable = 0;
        try (ChangeReader reader = ChangeReader.open(origin, body, settings)) {
            notices.addAll(reader.notices());
            RecordChunk next = reader.nextChunk();
            do {
                List<Changes> changes = next == null ? List.of() : List.of(next.parse());
                unreadable += changes.stream()
                        .mapToInt(some -> some.unreadable().size())
                        .sum();
                next = reader.nextChunk();
                if (reader.position().offset() > MAX_UNZIPPED_BYTES) {
                    throw new FreshetException(
                            Fault.INPUT,
                            origin + ": it unzips to over " + MAX_UNZIPPED_BYTES + " bytes; post it in parts");
                }
                sender.send(changes, cursor, next == null);
            } while (next != null);
        }
        return unreadable;
    }
}
