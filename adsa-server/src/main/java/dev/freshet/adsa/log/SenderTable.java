package dev.freshet.adsa.log;

import dev.freshet.adsa.log.BlockIntake.Peer;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.ScratchFile;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The state of every sender, by name, and which of them have news to hear after the next commit. */
final class SenderTable {
    private final Map<String, SenderState> senders = new LinkedHashMap<>();
    private final Set<SenderState> unanswered = new LinkedHashSet<>();
    private final Disk disk;
    private long scratchFiles;

    /** The fragments of a large transaction wait on the disk for its end. */
    SenderTable(Disk disk) {
        this.disk = disk;
    }

    Map<String, SenderState> byName() {
        return Collections.unmodifiableMap(senders);
    }

    SenderState get(String name) {
        return senders.computeIfAbsent(name, unknown -> new SenderState(Bookmark.START, this::newScratchFile));
    }

    /** Adds a sender whose blocks through the bookmark were staged and loaded before this process started. */
    void restore(String name, Bookmark bookmark) {
        senders.put(name, new SenderState(bookmark, this::newScratchFile));
    }

    void attach(Peer peer) {
        SenderState sender = get(peer.sender());
        sender.attach(peer);
        unanswered.add(sender);
    }

    /** Keeps nothing of a sender that leaves without having staged anything. */
    void detach(Peer peer) {
        SenderState sender = get(peer.sender());
        if (sender.isServedBy(peer)) {
            sender.detach();
        }
        if (sender.isBlank()) {
            senders.remove(peer.sender());
        }
    }

    void detachAll() {
        senders.values().forEach(SenderState::detach);
    }

    void markUnanswered(SenderState sender) {
        unanswered.add(sender);
    }

    /** Call it only when all that was appended is durable. */
    void answerEach(Consumer<SenderState> answer) {
        unanswered.forEach(answer);
        unanswered.clear();
    }

    private ScratchFile newScratchFile() {
        return ScratchFile.besideLog(disk, ++scratchFiles);
    }
}
