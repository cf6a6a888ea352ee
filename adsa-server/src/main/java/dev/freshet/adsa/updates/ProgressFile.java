package dev.freshet.adsa.updates;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the live sources' progress over a restart. A file that is old or lost only makes sources look staler than they
 * are until their agents report, so no trouble with it stops the staging area.
 *
 * <pre>
 * progress = version (1), the log's id (text), count, entries
 * entry    = source (text), first seen (8), loaded through, staged through
 * through  = is known (1), microseconds since 1970 if so (8)
 * </pre>
 */
public final class ProgressFile {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressFile.class);
    private static final int VERSION = 1;

    /**
     * One live source.
     *
     * @param loadedMicros how far every group had it; empty until all had it once
     * @param stagedMicros how far the log had it; empty until it was read to its end once
     */
    record Entry(String source, long firstSeenMicros, OptionalLong loadedMicros, OptionalLong stagedMicros) {}

    private final Path file;
    private final String logId;
    private boolean failureLogged;

    public ProgressFile(Path dataFolder, String logId) {
        this.file = dataFolder.resolve("progress");
        this.logId = logId;
    }

    List<Entry> read() {
        try {
            ByteReader in = DurableFiles.readChecked(file, VERSION, "the record of progress");
            return in.readString().equals(logId) ? readEntries(in) : List.of();
        } catch (NoSuchFileException notYet) {
            return List.of();
        } catch (IOException | FreshetException e) {
            LOG.warn("{} cannot be read, so live sources count as unread until their agents report", file);
            return List.of();
        }
    }

    void write(List<Entry> entries) {
        ByteWriter out = new ByteWriter().writeByte(VERSION).writeString(logId).writeUnsigned(entries.size());
        for (Entry entry : entries) {
            out.writeString(entry.source()).writeLong(entry.firstSeenMicros());
            writeThrough(entry.loadedMicros(), out);
            writeThrough(entry.stagedMicros(), out);
        }
        try {
            DurableFiles.writeChecked(file, out);
            failureLogged = false;
        } catch (IOException e) {
            if (!failureLogged) {
                LOG.warn("{}: cannot save how far the live sources are read: {}", file, Messages.reason(e));
            }
            failureLogged = true;
        }
    }

    private static List<Entry> readEntries(ByteReader in) {
        List<Entry> entries = new ArrayList<>();
        for (int left = in.readCount(in.remaining(), "sources"); left > 0; left--) {
            entries.add(new Entry(in.readString(), in.readLong(), readThrough(in), readThrough(in)));
        }
        in.expectEnd();
        return entries;
    }

    private static OptionalLong readThrough(ByteReader in) {
        return in.readBoolean() ? OptionalLong.of(in.readLong()) : OptionalLong.empty();
    }

    private static void writeThrough(OptionalLong micros, ByteWriter out) {
        out.writeBoolean(micros.isPresent());
        micros.ifPresent(out::writeLong);
    }
}
