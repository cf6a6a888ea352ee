package dev.freshet.records.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.net.Secret;
import dev.freshet.records.type.Schema;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrameReaderTest {
    private static final int CREDIT = 100;
    private static final List<Frame> ALL = List.of(
            new Frame.Hello("till", -7, new Secret("open sesame")),
            new Frame.Hello(1, "old till", 3, new Secret(""), true, false),
            new Frame.Hello(2, "agent", 3, new Secret(""), false, true),
            new Frame.Columns("sales", Schema.parse("id: int not null", "total: decimal(12,2)")),
            new Frame.Clock(-5),
            new Frame.Stalled("group \"default\" is halted"),
            new Frame.Progress(List.of(
                    new SourceProgress("sales", OptionalLong.of(-6), ""),
                    new SourceProgress("stock", OptionalLong.empty(), "its table is being copied"))),
            new Frame.Welcome(new Bookmark(3, -4, "line 5")),
            new Frame.Data(new byte[] {1, 2, 3}),
            new Frame.Credit(32_768),
            new Frame.Ask(1 << 20),
            new Frame.Grant(),
            new Frame.Staged(9),
            new Frame.Loaded(8, 2),
            new Frame.Refusal(Fault.INTEGRITY, "no"),
            new Frame.Heartbeat());

    @Test
    void everyFrameArrivesHoweverTheStreamIsCut() {
        byte[] stream = write(ALL);
        for (int chunk = 1; chunk <= stream.length; chunk++) {
            assertThat(read(stream, chunk)).usingRecursiveComparison().isEqualTo(ALL);
        }
    }

    @Test
    void aBlockBeyondTheCreditIsRefusedAtItsHeader() {
        byte[] header = new ByteWriter().writeByte('D').writeInt(-1).toByteArray();
        assertThatThrownBy(() -> read(header, 5)).hasMessage("a block of 4294967295 bytes came on a credit of 100");
    }

    @Test
    void anyOtherFrameOverItsLimitIsRefusedAtItsHeader() {
        byte[] header = new ByteWriter()
                .writeByte('C')
                .writeInt(FrameCodec.MAX_CONTROL_BYTES + 1)
                .toByteArray();
        assertThatThrownBy(() -> read(header, 5)).hasMessageContaining("does not speak");
    }

    @Test
    void anotherProtocolIsRefusedAtOnce() {
        for (String start : List.of("GET /", "HTTP/", "POST ")) {
            assertThatThrownBy(() -> read(start.getBytes(UTF_8), 5)).hasMessageContaining("does not speak");
        }
    }

    @Test
    void aNewerProtocolIsRefused() {
        byte[] hello = write(ALL.subList(0, 1));
        hello[FrameCodec.HEADER_BYTES] = 3;
        assertThatThrownBy(() -> read(hello, 99)).hasMessageContaining("format version 3");
    }

    @Test
    void damagedBytesGiveAClearErrorOrFrames() {
        int refused = 0;
        for (int seed = 0; seed < 10_000; seed++) {
            Random random = new Random(seed);
            byte[] stream = write(ALL);
            stream[random.nextInt(stream.length)] = (byte) random.nextInt();
            try {
                read(stream, 1 + random.nextInt(40));
            } catch (RuntimeException e) {
                assertThat(e).as("seed " + seed).isInstanceOf(DamagedBytesException.class);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private static byte[] write(List<Frame> frames) {
        ByteWriter out = new ByteWriter();
        frames.stream()
                .map(FrameCodec::write)
                .forEach(parts -> out.write(parts[0]).write(parts[1]));
        return out.toByteArray();
    }

    private static List<Frame> read(byte[] stream, int chunk) {
        FrameReader reader = new FrameReader();
        List<Frame> frames = new ArrayList<>();
        for (int at = 0; at < stream.length; at += chunk) {
            ByteBuffer input = ByteBuffer.wrap(stream, at, Math.min(chunk, stream.length - at));
            for (Frame frame = reader.read(input, CREDIT); frame != null; frame = reader.read(input, CREDIT)) {
                frames.add(frame);
            }
        }
        return frames;
    }
}
