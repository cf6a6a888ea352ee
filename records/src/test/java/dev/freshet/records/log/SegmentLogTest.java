package dev.freshet.records.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SegmentLogTest {
    private static final long ROOMY = 1 << 30;
    private static final long SEGMENT_PER_SYNC = 8;

    @TempDir
    Path folder;

    private Words content;

    @Test
    void readersSeeOnlyWhatIsSyncedAndFollowItAcrossSegments() {
        String large = "x".repeat(200_000);
        try (SegmentLog log = open(SEGMENT_PER_SYNC);
                SegmentReader reader = log.readAfter(0)) {
            for (String word : List.of("one", large, "", "four")) {
                log.append(word.getBytes(UTF_8));
                assertThat(reader.hasNext()).isFalse();
                log.sync();
                assertThat(new String(reader.next(), UTF_8)).isEqualTo(word);
            }
        }
    }

    @Test
    void aReaderStartsInsideASegment() {
        write(ROOMY, "one", "two", "three");
        try (SegmentLog log = open(ROOMY);
                SegmentReader reader = log.readAfter(2)) {
            assertThat(new String(reader.next(), UTF_8)).isEqualTo("three");
        }
    }

    @Test
    void theHeadOutlivesWhatIsTrimmed() {
        write(SEGMENT_PER_SYNC, "one", "two", "three");
        try (SegmentLog log = open(SEGMENT_PER_SYNC)) {
            log.trimThrough(2);
            assertThat(log.first()).isEqualTo(3);
            assertThatThrownBy(() -> log.readAfter(1).next()).hasMessageContaining("does not hold record 2");
        }
        open(SEGMENT_PER_SYNC).close();
        assertThat(content.words).containsExactly("one", "two", "three");
    }

    @Test
    void aFullLogHasRoomAgainOnceTrimmedHoweverSmallItsBound() {
        try (SegmentLog log = open(1)) {
            for (int number = 1; number <= 3; number++) {
                assertThat(log.roomInBytes()).isPositive();
                log.append(new byte[100]);
                log.sync();
                assertThat(log.roomInBytes()).isNegative();
                log.trimThrough(number);
            }
        }
    }

    @Test
    void aCutAnywhereInTheLastTransactionDropsJustThat() throws IOException {
        write(ROOMY, "one");
        int sound = Files.readAllBytes(segment(0)).length;
        write(ROOMY, "two+", "three");
        byte[] whole = Files.readAllBytes(segment(0));
        for (int size = sound; size < whole.length - LogRecordWriter.HEADER_BYTES; size++) {
            Files.write(segment(0), Arrays.copyOf(whole, size));
            try (SegmentLog log = open(ROOMY)) {
                assertThat(log.last()).as("cut at " + size).isEqualTo(1);
                int marked = sound + LogRecordWriter.HEADER_BYTES;
                assertThat(log.cutBytes()).isEqualTo(size - (size < marked ? sound : marked));
            }
        }
        write(ROOMY, "again");
        open(ROOMY).close();
        assertThat(content.words).containsExactly("one", "again");
    }

    @Test
    void aTailOfZerosIsTorn() throws IOException {
        write(ROOMY, "one");
        byte[] whole = Files.readAllBytes(segment(0));
        Files.write(segment(0), Arrays.copyOf(whole, whole.length + 4_096));
        try (SegmentLog log = open(ROOMY)) {
            assertThat(log.cutBytes()).isEqualTo(4_096);
            assertThat(content.words).containsExactly("one");
        }
    }

    @Test
    void damageToAnySyncedByteStopsTheStartAndChangesNothing() throws IOException {
        write(ROOMY, "one", "two+", "three");
        byte[] whole = Files.readAllBytes(segment(0));
        for (int at = 0; at < whole.length - LogRecordWriter.HEADER_BYTES; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x40;
            Files.write(segment(0), damaged);
            assertThatThrownBy(() -> open(ROOMY))
                    .as("byte " + at)
                    .isInstanceOf(FreshetException.class)
                    .hasMessageMatching(".*\\.segment.*; (restore it|upgrade Freshet)");
            assertThat(segment(0)).hasBinaryContent(damaged);
        }
    }

    @Test
    void anOlderSegmentThatIsCutOrMissingStopsTheStart() throws IOException {
        write(SEGMENT_PER_SYNC, "one", "two", "three");
        byte[] second = Files.readAllBytes(segment(1));
        Files.write(segment(1), Arrays.copyOf(second, second.length - 9));
        assertThatThrownBy(() -> open(ROOMY)).hasMessageContaining("fails its checksum");
        Files.delete(segment(1));
        assertThatThrownBy(() -> open(ROOMY)).hasMessageContaining("some are missing");
    }

    @Test
    void aKillJustAfterASegmentWasDeletedNeedsNoHelp() throws IOException {
        write(SEGMENT_PER_SYNC, "one", "two", "three");
        Files.delete(segment(0));
        Path leftOver = Files.writeString(folder.resolve("transaction-1.tmp"), "half");
        try (SegmentLog log = open(SEGMENT_PER_SYNC)) {
            assertThat(log.first()).isEqualTo(2);
            assertThat(content.words).containsExactly("one", "two", "three");
            assertThat(leftOver).doesNotExist();
        }
    }

    @Test
    void aNewerVersionIsRefused() throws IOException {
        write(ROOMY, "one");
        byte[] bytes = Files.readAllBytes(segment(0));
        bytes["freshet list".length()] = 2;
        Files.write(segment(0), bytes);
        assertThatThrownBy(() -> open(ROOMY)).hasMessageContaining("format version 2");
    }

    @Test
    void aFolderHasOneUser() {
        try (SegmentLog log = open(ROOMY)) {
            assertThatThrownBy(() -> open(ROOMY)).hasMessageContaining("is in use by another Freshet");
        }
    }

    @Test
    void anInterruptDoesNotBreakTheLog() {
        Thread.currentThread().interrupt();
        write(SEGMENT_PER_SYNC, "one", "two");
        assertThat(Thread.interrupted()).isTrue();
        open(ROOMY).close();
        assertThat(content.words).containsExactly("one", "two");
    }

    private SegmentLog open(long maxBytes) {
        content = new Words();
        return SegmentLog.open(LocalDisk.lock(folder), content, maxBytes);
    }

    private void write(long maxBytes, String... words) {
        try (SegmentLog log = open(maxBytes)) {
            for (String word : words) {
                log.append(word.getBytes(UTF_8));
                if (content.replay(word.getBytes(UTF_8))) {
                    log.sync();
                }
            }
        }
    }

    private Path segment(int index) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".segment"))
                    .sorted()
                    .toList()
                    .get(index);
        }
    }

    /** A list of words, in which one that ends in a plus is a fragment. */
    private static final class Words implements LogContent {
        final List<String> words = new ArrayList<>();

        @Override
        public String kind() {
            return "list";
        }

        @Override
        public String remedy() {
            return "restore it";
        }

        @Override
        public void writeHead(ByteWriter out) {
            words.forEach(out::writeString);
        }

        @Override
        public void readHead(ByteReader in) {
            while (in.remaining() > 0) {
                words.add(in.readString());
            }
        }

        @Override
        public boolean replay(byte[] record) {
            String word = new String(record, UTF_8);
            return !word.endsWith("+") && words.add(word);
        }
    }
}
