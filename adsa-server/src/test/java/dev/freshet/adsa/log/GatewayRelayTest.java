package dev.freshet.adsa.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.ingest.IngestServer;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.BlockJournal;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Op;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GatewayRelayTest {
    private static final Schema NUMBERS = Schema.parse("n: int");
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @TempDir
    Path folder;

    private final Map<String, Bookmark> bookmarks = new ConcurrentHashMap<>();
    private final List<Long> committed = new CopyOnWriteArrayList<>();

    @Test
    void onlyWholeTransactionsPassAndASuccessorKnowsWhereTheSenderIs() throws Exception {
        try (Resources gateway = new Resources()) {
            DirectSender sender = connect(gateway);
            sender.send(number(1), "", false);
            sender.send(number(2), "after 2", true);
            assertThat(sender.awaitLoaded(PATIENCE)).isTrue();
            sender.send(number(3), "", false);
        }
        try (Resources gateway = new Resources()) {
            DirectSender sender = connect(gateway);
            assertThat(sender.cursor()).contains("after 2");
            sender.send(number(4), "after 4", true);
            sender.awaitStaged();
        }

        assertThat(committed).containsExactly(1L, 2L, 4L);
    }

    @Test
    void aSenderHearsWhyItsBlockMustNotPass() throws Exception {
        try (Resources gateway = new Resources()) {
            DirectSender sender = connect(gateway);

            assertThatThrownBy(() -> {
                        sender.send(number(13), "", true);
                        sender.awaitStaged();
                    })
                    .hasMessageContaining("not that number");
        }
        assertThat(committed).isEmpty();
    }

    private DirectSender connect(Resources gateway) throws InterruptedException {
        GatewayRelay relay = gateway.add(GatewayRelay.start(
                new ListJournal(),
                gateway.add(LocalDisk.lock(folder)),
                LogLimits.DEFAULT,
                block -> Optional.of("not that number").filter(why -> numberIn(block) == 13)));
        IngestServer server = gateway.add(IngestServer.start(
                Addresses.loopback(0),
                relay.intake(),
                null,
                List.of(new SourceSpec("numbers", NUMBERS, List.of())),
                IngestSecurity.NONE));
        return gateway.add(DirectSender.connect(new Endpoint(server.address(), null, null), "till", PATIENCE));
    }

    private static List<Changes> number(int number) {
        ChangesBuilder changes = new ChangesBuilder("numbers", "till", NUMBERS);
        changes.column(0).appendLong(number);
        changes.endRow(Op.INSERT, ChangesBuilder.UNKNOWN, ChangesBuilder.UNKNOWN);
        return List.of(changes.build());
    }

    private static long numberIn(Block block) {
        return block.changes().get(0).rows().column(0).getLong(0);
    }

    private final class ListJournal implements BlockJournal {
        private final List<Long> appended = new ArrayList<>();

        @Override
        public Map<String, Bookmark> senders() {
            return bookmarks;
        }

        @Override
        public void append(byte[] block) {
            appended.add(numberIn(BlockCodec.read(new ByteReader(block), new ChangesCodec())));
        }

        @Override
        public void commit(Map<String, Bookmark> moved) {
            committed.addAll(appended);
            appended.clear();
            bookmarks.putAll(moved);
        }
    }
}
