package dev.freshet.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;

/** Writes one channel's samples as miniSEED 2 in Steim 2, as most archives hold them. */
public record SeedWriter(String network, String station, String channel, int rate, int recordBytes) {
    private static final int DATA_START = 64;
    private static final int FRAME_BYTES = 64;

    /** For 1 to 7 differences in a word: the bits of each, the word's code, and its own top two bits. */
    private static final int[][] PACKINGS = {
        {30, 2, 1}, {15, 2, 2}, {10, 2, 3}, {8, 1, 0}, {6, 3, 0}, {5, 3, 1}, {4, 3, 2}
    };

    public byte[] write(LocalDateTime start, int[] samples) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        for (int from = 0; from < samples.length; ) {
            ByteBuffer record = ByteBuffer.allocate(recordBytes);
            int to = putFrames(samples, from, record);
            putHeader(start.plusNanos(from * 1_000_000_000L / rate), to - from, record);
            file.writeBytes(record.array());
            from = to;
        }
        return file.toByteArray();
    }

    private void putHeader(LocalDateTime start, int count, ByteBuffer record) {
        record.put("      D %-5s  %-3s%-2s".formatted(station, channel, network).getBytes(US_ASCII))
                .putShort((short) start.getYear())
                .putShort((short) start.getDayOfYear())
                .put(new byte[] {(byte) start.getHour(), (byte) start.getMinute(), (byte) start.getSecond(), 0})
                .putShort((short) (start.getNano() / 100_000))
                .putShort((short) count)
                .putShort((short) rate)
                .putShort((short) 1)
                .put(new byte[] {0, 0, 0, 1})
                .putInt(0)
                .putShort((short) DATA_START)
                .putShort((short) 48)
                .putShort((short) 1000)
                .putShort((short) 0)
                .put(new byte[] {11, 1, (byte) Integer.numberOfTrailingZeros(recordBytes)});
    }

    private int putFrames(int[] samples, int from, ByteBuffer record) {
        int next = from;
        for (int at = DATA_START + 12; at < recordBytes && next < samples.length; at += 4) {
            int word = at % FRAME_BYTES / 4;
            if (word > 0) {
                int count = mostThatFit(samples, next);
                int[] packing = PACKINGS[count - 1];
                int bits = 0;
                for (int i = 0; i < count; i++) {
                    bits = bits << packing[0] | (difference(samples, next++) & ((1 << packing[0]) - 1));
                }
                int frame = at - 4 * word;
                record.putInt(at, bits | packing[2] << 30)
                        .putInt(frame, record.getInt(frame) | packing[1] << (30 - 2 * word));
            }
        }
        record.putInt(DATA_START + 4, samples[from]).putInt(DATA_START + 8, samples[next - 1]);
        return next;
    }

    private static int mostThatFit(int[] samples, int from) {
        int widest = 0;
        int count = 0;
        while (count < PACKINGS.length && from + count < samples.length) {
            int difference = difference(samples, from + count);
            widest = Math.max(widest, 33 - Integer.numberOfLeadingZeros(difference < 0 ? ~difference : difference));
            if (widest > PACKINGS[count][0]) {
                break;
            }
            count++;
        }
        return count;
    }

    private static int difference(int[] samples, int at) {
        return at == 0 ? 0 : samples[at] - samples[at - 1];
    }
}
