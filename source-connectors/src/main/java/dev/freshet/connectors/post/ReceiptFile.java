package dev.freshet.connectors.post;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * A hash table of receipts on disk, which is only ever replaced whole. A key picks its page, so a search reads one page
 * and keeps nothing in memory. It is written by hand because the connectors also run inside Flink, whose own RocksDB
 * would clash with ours.
 *
 * <pre>
 * file = version (1), pages of 4 KiB (a power of two), CRC-32C (4)
 * page = when the file was written, in milliseconds (8), count (1), receipts (20 each), zeros, CRC-32C (4)
 * </pre>
 */
record ReceiptFile(Path path) {
    private static final int VERSION = 1;
    private static final String FORMAT = "the file of idempotency keys";
    private static final int MAX_PAGES = 128;
    private static final int PAGE_BYTES = 4 << 10;
    private static final int CHECKED_BYTES = PAGE_BYTES - Integer.BYTES;
    private static final int PAGE_RECEIPTS = (CHECKED_BYTES - Long.BYTES - 1) / PostReceipt.CHARS;

    private record Page(Instant written, List<PostReceipt> receipts) {}

    /** The receipt that the same key was given before. */
    Optional<PostReceipt> earlier(PostReceipt receipt) throws IOException {
        return pageOf(hash(receipt)).receipts().stream()
                .filter(receipt::hasKeyOf)
                .findAny();
    }

    Instant written() throws IOException {
        return pageOf(0).written();
    }

    List<PostReceipt> receipts() throws IOException {
        ByteReader in = DurableFiles.readChecked(path, VERSION, FORMAT);
        List<PostReceipt> receipts = new ArrayList<>();
        while (in.remaining() > 0) {
            receipts.addAll(readPage(in.array(), in.skip(PAGE_BYTES)).receipts());
        }
        return receipts;
    }

    /** Durably replaces the file. Returns false, and changes nothing, if the receipts are too many for one. */
    boolean write(Collection<PostReceipt> receipts, Instant now) throws IOException {
        for (int count = 1; count <= MAX_PAGES; count *= 2) {
            List<List<PostReceipt>> pages = spread(receipts, count);
            if (pages.stream().allMatch(page -> page.size() <= PAGE_RECEIPTS)) {
                ByteWriter out = new ByteWriter().writeByte(VERSION);
                pages.forEach(page -> writePage(new Page(now, page), out));
                DurableFiles.writeChecked(path, out);
                return true;
            }
        }
        return false;
    }

    private static List<List<PostReceipt>> spread(Collection<PostReceipt> receipts, int count) {
        List<List<PostReceipt>> pages =
                Stream.<List<PostReceipt>>generate(ArrayList::new).limit(count).toList();
        receipts.forEach(
                receipt -> pages.get(Math.floorMod(hash(receipt), count)).add(receipt));
        return pages;
    }

    /** The Java language fixes a string's hash code, so it may be stored. */
    private static int hash(PostReceipt receipt) {
        return receipt.keyHash().hashCode();
    }

    private Page pageOf(int hash) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
            new ByteReader(new byte[] {(byte) file.read()}).readVersion(VERSION, FORMAT);
            long count = file.length() / PAGE_BYTES;
            if (Long.bitCount(count) != 1 || file.length() != 1 + count * PAGE_BYTES + Integer.BYTES) {
                throw new DamagedBytesException(FORMAT + " has a wrong length");
            }
            byte[] page = new byte[PAGE_BYTES];
            file.seek(1 + Math.floorMod(hash, count) * PAGE_BYTES);
            file.readFully(page);
            return readPage(page, 0);
        }
    }

    private static void writePage(Page page, ByteWriter out) {
        int start = out.size();
        out.writeLong(page.written().toEpochMilli()).writeByte(page.receipts().size());
        out.write(page.receipts().stream()
                .map(PostReceipt::format)
                .collect(Collectors.joining())
                .getBytes(US_ASCII));
        out.write(new byte[start + CHECKED_BYTES - out.size()]);
        out.writeInt(checksum(out.array(), start));
    }

    private static Page readPage(byte[] bytes, int start) {
        if (LittleEndian.getInt(bytes, start + CHECKED_BYTES) != checksum(bytes, start)) {
            throw new DamagedBytesException(FORMAT + " fails its checksum");
        }
        ByteReader in = new ByteReader(bytes, start, start + CHECKED_BYTES);
        Instant written = Instant.ofEpochMilli(in.readLong());
        List<PostReceipt> receipts = new ArrayList<>();
        for (int left = in.readByte(); left > 0; left--) {
            PostReceipt.parse(new String(bytes, in.skip(PostReceipt.CHARS), PostReceipt.CHARS, US_ASCII))
                    .ifPresent(receipts::add);
        }
        return new Page(written, receipts);
    }

    private static int checksum(byte[] bytes, int pageStart) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, pageStart, CHECKED_BYTES);
        return (int) crc.getValue();
    }
}
