package dev.freshet.records.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Checks every record that a log left on disk, replays them, and cuts off what was never acknowledged. */
final class LogRecovery {
    private static final int VERSION = 1;

    private final Disk disk;
    private final LogContent content;
    private final List<LogSegment> segments = new ArrayList<>();
    private long last;
    private long cutBytes;

    LogRecovery(Disk disk, LogContent content) {
        this.disk = disk;
        this.content = content;
    }

    /** The first bytes of each segment. The last of them is the version. */
    static byte[] signature(LogContent content) {
        return new ByteWriter()
                .write(("freshet " + content.kind()).getBytes(UTF_8))
                .writeByte(VERSION)
                .toByteArray();
    }

    static FreshetException damage(Disk disk, LogContent content, String segment, String what) {
        return new FreshetException(
                Fault.INTEGRITY,
                disk + ": the " + content.kind() + " is damaged: " + segment + " " + what + "; " + content.remedy());
    }

    List<LogSegment> run() throws IOException {
        List<String> names = disk.list().stream().sorted().toList();
        List<String> found = names.stream().filter(LogSegment::isName).toList();
        for (int i = 0; i < found.size(); i++) {
            try (Disk.File file = disk.open(found.get(i))) {
                segments.add(recover(found.get(i), file, i == found.size() - 1));
            } catch (DamagedBytesException e) {
                throw new FreshetException(Fault.INTEGRITY, disk + ": " + found.get(i) + ": " + e.getMessage(), e);
            }
        }
        for (String name : names) {
            if (name.endsWith(ScratchFile.SUFFIX)) {
                disk.delete(name);
            }
        }
        return segments;
    }

    long last() {
        return last;
    }

    long cutBytes() {
        return cutBytes;
    }

    private LogSegment recover(String name, Disk.File file, boolean newest) throws IOException {
        long first = LogSegment.firstOf(name);
        if (!segments.isEmpty() && first != last + 1) {
            throw damage(disk, content, name, "follows record " + last + ", so some are missing");
        }
        long size = file.size();
        LogRecordScanner scanner = new LogRecordScanner(file, readSignature(name, file));
        byte[] head = scanner.next(first - 1, size);
        if (head == null) {
            throw damage(disk, content, name, "has a bad head");
        } else if (segments.isEmpty()) {
            content.readHead(new ByteReader(head));
        }
        last = first - 1;
        long start = scanner.offset();
        long end = replay(scanner, size);
        if (newest ? scanner.isMarkAhead(size) : end < size) {
            throw damage(disk, content, name, "fails its checksum at byte " + scanner.offset());
        } else if (end < size) {
            cutBytes = size - end;
            file.truncate(end);
        }
        if (newest) {
            rewrite(file, scanner.lastMark(), end);
        }
        return new LogSegment(first, start, end);
    }

    /** After a failed sync Linux keeps the pages readable, yet no later sync writes them unless they are written again. */
    private static void rewrite(Disk.File file, long from, long to) throws IOException {
        byte[] bytes = new byte[LogRecordWriter.BUFFER_BYTES];
        for (long at = from; at < to; at += bytes.length) {
            int count = (int) Math.min(bytes.length, to - at);
            file.read(at, bytes, 0, count);
            file.write(at, bytes, 0, count);
        }
    }

    /** Returns where the last whole transaction ends. */
    private long replay(LogRecordScanner scanner, long size) throws IOException {
        long unfinishedBytes = 0;
        for (long number = last + 1; ; number++) {
            byte[] record = scanner.next(number, size);
            if (record == null) {
                return scanner.offset() - unfinishedBytes;
            } else if (content.replay(record)) {
                last = number;
                unfinishedBytes = 0;
            } else {
                unfinishedBytes += LogRecordWriter.HEADER_BYTES + record.length;
            }
        }
    }

    private int readSignature(String name, Disk.File file) throws IOException {
        byte[] expected = signature(content);
        byte[] found = new byte[expected.length];
        file.read(0, found, 0, (int) Math.min(found.length, file.size()));
        int versionAt = expected.length - 1;
        if (!Arrays.equals(found, 0, versionAt, expected, 0, versionAt)) {
            throw damage(disk, content, name, "is not a file of a " + content.kind());
        }
        new ByteReader(found, versionAt, found.length).readVersion(VERSION, "the " + content.kind());
        return found.length;
    }
}
