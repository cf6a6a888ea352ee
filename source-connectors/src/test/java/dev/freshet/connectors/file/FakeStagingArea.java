package dev.freshet.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.block.Block;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.Reject;
import dev.freshet.records.block.Snapshot;
import dev.freshet.regulator.internal.DirectSender;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Keeps each sender's cursor, and every row and reject in order of arrival. */
final class FakeStagingArea implements SendChannel.Opener {
    /** Stands for the death of the sending process. */
    static final class Crash extends RuntimeException {}

    final List<String> rows = new ArrayList<>();
    final List<String> rejects = new ArrayList<>();
    final List<Snapshot.Part> snapshotParts = new ArrayList<>();
    final List<Reject.Id> superseded = new ArrayList<>();
    final Map<String, String> cursors = new HashMap<>();
    final Set<String> connected = new HashSet<>();
    int mostConnected;
    int blocksBeforeCrash = Integer.MAX_VALUE;

    @Override
    public SendChannel open(String sender) {
        assertThat(connected.add(sender)).as("one connection for each name").isTrue();
        mostConnected = Math.max(mostConnected, connected.size());
        return new FakeChannel(sender);
    }

    /** It holds blocks back until they are awaited, as a slow connection might. */
    private final class FakeChannel implements SendChannel {
        private final String sender;
        private final List<Map.Entry<Changes, String>> unstaged = new ArrayList<>();
        private long sentRows;
        private long loadedRows;
        private long rejectedRows;

        FakeChannel(String sender) {
            this.sender = sender;
        }

        @Override
        public Optional<String> cursor() {
            return Optional.ofNullable(cursors.get(sender));
        }

        @Override
        public void send(Changes changes, String cursor) {
            unstaged.add(Map.entry(changes, Block.requireCursor(cursor)));
            sentRows += changes.rows().size() + changes.unreadable().size();
        }

        @Override
        public void awaitStaged() {
            for (Map.Entry<Changes, String> block : unstaged) {
                if (blocksBeforeCrash-- == 0) {
                    throw new Crash();
                }
                Changes changes = block.getKey();
                IntStream.range(0, changes.rows().size())
                        .forEach(row -> rows.add(changes.rows().values(row).toString()));
                changes.unreadable().forEach(row -> rejects.add(row.line() + " " + row.text() + ": " + row.reason()));
                changes.snapshot().ifPresent(snapshotParts::add);
                superseded.addAll(changes.superseded());
                rejectedRows += changes.unreadable().size();
                cursors.put(sender, block.getValue());
            }
            unstaged.clear();
        }

        @Override
        public boolean awaitLoaded(Duration timeout) {
            loadedRows = Math.min(sentRows, loadedRows + 100);
            return loadedRows == sentRows;
        }

        @Override
        public DirectSender.Progress progress() {
            return new DirectSender.Progress(sentRows, sentRows, loadedRows, loadedRows == sentRows ? rejectedRows : 0);
        }

        @Override
        public void close() {
            connected.remove(sender);
        }
    }
}
