package dev.freshet.adsa.ingest;

import static dev.freshet.adsa.ingest.IngestRig.PATIENCE;
import static dev.freshet.adsa.ingest.IngestRig.SALES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.DirectSender.Progress;
import dev.freshet.regulator.internal.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DirectSenderTest {
    private IngestRig area;

    @BeforeEach
    void start(@TempDir Path folder) {
        area = new IngestRig(folder).start();
    }

    @AfterEach
    void stop() {
        area.close();
    }

    @Test
    void countsItsRowsFromSentToLoadedOrRejected() throws Exception {
        try (DirectSender sender = connect("a.csv")) {
            assertThat(sender.cursor()).isEmpty();
            ChangesBuilder changes = rows(0, 3, "");
            changes.refuseRow(new UnreadableRow(4, "not a number", "x,y"));
            sender.send(changes.build(), "line 4");
            sender.awaitStaged();
            assertThat(sender.progress()).isEqualTo(new Progress(4, 4, 0, 0));

            Changes logged = area.next().changes().get(0);
            assertThat(logged.origin()).isEqualTo("a.csv");
            assertThat(logged.rows()).hasToString("[+[0, ], +[1, ], +[2, ]]");
            assertThat(logged.unreadable()).containsExactly(new UnreadableRow(4, "not a number", "x,y"));
            area.log.rejected(1, 1);
            area.log.rejected(1, 2);
            area.log.loadedThrough(1);
            sender.awaitLoaded();
            assertThat(sender.progress()).isEqualTo(new Progress(4, 4, 4, 3));
        }
    }

    @Test
    void aSecondRunGetsTheCursorAndWaitsForTheFirstRunsBlocks() throws Exception {
        try (DirectSender first = connect("a.csv")) {
            first.send(rows(0, 3, "").build(), "line 3");
            first.awaitStaged();
        }
        area.close();
        area.start();
        try (DirectSender second = connect("a.csv")) {
            assertThat(second.cursor()).contains("line 3");
            assertThat(second.awaitLoaded(Duration.ZERO)).isFalse();
            area.log.rejected(1, 2);
            area.log.loadedThrough(1);
            second.awaitLoaded();
            assertThat(second.progress()).isEqualTo(new Progress(0, 0, 0, 0));
        }
    }

    @Test
    void resendsAcrossRestartsOfTheStagingArea() throws Exception {
        try (DirectSender sender = connect("a.csv")) {
            for (int block = 0; block < 30; block++) {
                sender.send(rows(block * 100L, 100, "x".repeat(block * 50)).build(), "block " + block);
                if (block % 7 == 3) {
                    area.close();
                    area.start();
                }
            }
            assertThat(area.load(3_000)).isEqualTo(upTo(3_000));
            sender.awaitLoaded();
            assertThat(area.isAllRead()).isTrue();
        }
    }

    @Test
    void givesUpWithOneLineWhenNobodyListens() {
        area.close();
        assertThatThrownBy(() -> DirectSender.connect(Endpoint.plain(area.address), "a.csv", Duration.ofMillis(100)))
                .isInstanceOf(FreshetException.class)
                .hasMessageMatching("cannot reach the staging area at 127.0.0.1:\\d+: .+; start it, or check .*");
    }

    @Test
    void aSecondProcessUnderOneNameStopsTheFirst() throws Exception {
        try (DirectSender first = connect("a.csv");
                DirectSender second = connect("a.csv")) {
            assertThatThrownBy(() -> {
                        first.send(rows(7, 1, "").build(), "first");
                        first.awaitStaged();
                    })
                    .hasMessageContaining("another process has connected under this name");
            second.send(rows(0, 1, "").build(), "second");
            assertThat(area.load(1)).containsExactly(0L);
        }
    }

    @Test
    void fiveHundredSendersAreAllServed() throws Exception {
        List<DirectSender> senders = new ArrayList<>();
        try {
            for (int i = 0; i < 500; i++) {
                senders.add(connect("file " + i));
            }
            String note = "x".repeat(50_000);
            for (int i = 0; i < 500; i++) {
                senders.get(i).send(rows(i * 2L, 2, note).build(), "end");
            }
            assertThat(area.load(1_000).stream().sorted().toList()).isEqualTo(upTo(1_000));
            for (DirectSender sender : senders) {
                assertThat(sender.awaitLoaded(PATIENCE)).isTrue();
            }
        } finally {
            senders.forEach(DirectSender::close);
        }
    }

    @Test
    void aPortInUseIsOneLine() {
        assertThatThrownBy(() ->
                        IngestServer.start(area.address, area.log.intake(), null, area.sources, IngestSecurity.NONE))
                .isInstanceOf(FreshetException.class)
                .hasMessageMatching("cannot listen for senders on 127.0.0.1:\\d+: .+; choose another address.*");
    }

    static List<Long> upTo(long end) {
        return LongStream.range(0, end).boxed().toList();
    }

    private DirectSender connect(String name) throws InterruptedException {
        return DirectSender.connect(Endpoint.plain(area.address), name, PATIENCE);
    }

    private static ChangesBuilder rows(long firstId, int count, String note) {
        ChangesBuilder changes = new ChangesBuilder("sales", "a.csv", SALES);
        for (int row = 0; row < count; row++) {
            changes.column(0).appendLong(firstId + row);
            changes.column(1).appendString(note);
            changes.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, row + 1L);
        }
        return changes;
    }
}
