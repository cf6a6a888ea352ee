package dev.freshet.records.block;

import dev.freshet.records.bytes.DamagedBytesException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The blocks by which a gateway says how far its sources are in a {@link BlockJournal}. They hold no changes, so a reader
 * that does not know them passes over them.
 *
 * <pre>
 * cursor = a line for each source: microseconds since 1970, a space, its name
 * </pre>
 */
public final class ProgressBlocks {
    /** No other sender may go by this name. */
    public static final String SENDER = "(progress)";

    private ProgressBlocks() {}

    /** Blocks that give, by source, the time before which all that it committed is in the journal. */
    public static List<byte[]> write(Map<String, Long> throughMicros) {
        List<String> cursors = new ArrayList<>();
        throughMicros.forEach((source, micros) -> {
            String line = micros + " " + source + "\n";
            int last = cursors.size() - 1;
            if (last >= 0 && fits(cursors.get(last) + line)) {
                cursors.set(last, cursors.get(last) + line);
            } else {
                cursors.add(line);
            }
        });
        byte[] noChanges = new ChangesCodec().write(List.of());
        return cursors.stream()
                .map(cursor -> BlockCodec.seal(SENDER, 0, Bookmark.START, cursor, true, noChanges))
                .toList();
    }

    /** What {@link #write} was given, or a part of it. Any other block gives nothing. */
    public static Map<String, Long> read(Block.Header header) {
        Map<String, Long> throughMicros = new HashMap<>();
        if (header.sender().equals(SENDER)) {
            for (String line : header.bookmark().cursor().lines().toList()) {
                if (!line.matches("[0-9]{1,18} .+")) {
                    throw new DamagedBytesException("a gateway's record of progress is damaged");
                }
                int space = line.indexOf(' ');
                throughMicros.put(line.substring(space + 1), Long.valueOf(line.substring(0, space)));
            }
        }
        return throughMicros;
    }

    private static boolean fits(String cursor) {
        return cursor.getBytes(StandardCharsets.UTF_8).length <= Block.MAX_CURSOR_BYTES;
    }
}
