package dev.freshet.adsa.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.LogReader;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** A real log behind a real socket, with the test in the engine's place. It keeps its port over restarts. */
final class IngestRig implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final Schema SALES = Schema.parse("id: bigint not null", "note: text");
    static final Schema CUSTOMERS = Schema.parse("name: varchar(5) not null", "id: bigint not null");
    static final List<SourceSpec> SOURCES =
            List.of(new SourceSpec("sales", SALES, List.of()), new SourceSpec("customers", CUSTOMERS, List.of("id")));

    final Path folder;
    LogLimits settings = LogLimits.DEFAULT;
    IngestSecurity security = IngestSecurity.NONE;
    List<SourceSpec> sources = SOURCES;
    InetSocketAddress address = Addresses.loopback(0);
    StagingLog log;
    private IngestServer server;
    private LogReader reader;
    private long position;

    IngestRig(Path folder) {
        this.folder = folder;
    }

    IngestRig start() {
        log = StagingLog.open(folder, settings, InstantSource.system());
        server = IngestServer.start(address, log.intake(), null, sources, security);
        address = server.address();
        position = Math.min(position, log.lastPosition());
        reader = log.readAfter(position);
        return this;
    }

    LogEntry next() throws InterruptedException {
        LogEntry entry = reader.next(PATIENCE);
        assertThat(entry).as("the entry after " + position).isNotNull();
        position = entry.position();
        return entry;
    }

    /** Reads on until that many rows have come, and loads and trims them. It gives their ids. */
    List<Long> load(int rows) throws InterruptedException {
        List<Long> ids = new ArrayList<>();
        while (ids.size() < rows) {
            LogEntry entry = next();
            for (Changes changes : entry.changes()) {
                for (int row = 0; row < changes.rows().size(); row++) {
                    ids.add(changes.rows().column("id").getLong(row));
                }
            }
            if (entry.endsTransaction()) {
                log.trimThrough(position);
            }
        }
        return ids;
    }

    boolean isAllRead() {
        return log.lastPosition() == position;
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
            log.close();
            server = null;
        }
    }
}
