package dev.freshet.records.wire;

import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.net.Secret;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * Frames as bytes.
 *
 * <pre>
 * frame = type (1), length (4), payload
 *
 * H hello    version (1), sender (text), run (8), token (text),     W welcome  sequence (8), hash (8), cursor (text)
 *            and from version 2 on, sends blocks (1)                K clock    nanoseconds (8)
 *            and wants columns (1)                                  O columns  source (text), a schema
 * D data     a block                                                C credit   bytes (unsigned)
 * A ask      bytes (unsigned)                                       G grant
 * B heartbeat                                                       S staged   sequence (8)
 * R refusal  fault (1), reason (text)                               L loaded   sequence (8), rejected (8)
 * T stalled  reason (text)
 * P progress count, then for each: source (text), has a moment (1), the moment if so (8), stall (text)
 * </pre>
 */
public final class FrameCodec {
    /** The payload of any frame but a block's. */
    public static final int MAX_CONTROL_BYTES = 16 << 10;

    static final int HEADER_BYTES = 5;
    static final String TYPES = "HWDCAGBSRLKPOT";

    private static final int MAX_REASON_CHARS = MAX_CONTROL_BYTES / 4;
    /** In the order of their codes. */
    private static final List<Fault> FAULTS = List.of(Fault.USAGE, Fault.INPUT, Fault.ENVIRONMENT, Fault.INTEGRITY);

    private FrameCodec() {}

    /** The header and the payload, apart so that a block is not copied. */
    public static byte[][] write(Frame frame) {
        if (frame instanceof Frame.Data data) {
            return framed('D', data.block());
        }
        ByteWriter payload = new ByteWriter();
        char type = writeControl(frame, payload);
        return framed(type, payload.toByteArray());
    }

    static Frame read(int type, byte[] payload) {
        if (type == 'D') {
            return new Frame.Data(payload);
        }
        ByteReader in = new ByteReader(payload);
        Frame frame = switch (type) {
            case 'H' -> readHello(in);
            case 'W' -> new Frame.Welcome(Bookmark.read(in));
            case 'C' -> new Frame.Credit(in.readCount(Block.MAX_BYTES, "bytes of credit"));
            case 'A' -> new Frame.Ask(in.readCount(Block.MAX_BYTES, "bytes of a block"));
            case 'G' -> new Frame.Grant();
            case 'S' -> new Frame.Staged(in.readLong());
            case 'L' -> new Frame.Loaded(in.readLong(), in.readLong());
            case 'O' -> new Frame.Columns(in.readString(), Schema.read(in));
            case 'T' -> new Frame.Stalled(Messages.printable(in.readString()));
            case 'K' -> new Frame.Clock(in.readLong());
            case 'P' -> readProgress(in);
            case 'R' ->
                new Frame.Refusal(
                        FAULTS.get(in.readCount(FAULTS.size() - 1, "kinds of fault")),
                        Messages.printable(in.readString()));
            default -> new Frame.Heartbeat();
        };
        in.expectEnd();
        return frame;
    }

    static DamagedBytesException foreign() {
        return new DamagedBytesException("the peer does not speak Freshet's protocol; check the port, and TLS");
    }

    private static Frame readHello(ByteReader in) {
        int version = in.readVersion(Frame.VERSION, "the sender's protocol");
        return new Frame.Hello(
                version,
                Block.readSender(in),
                in.readLong(),
                new Secret(in.readString()),
                version == 1 || in.readBoolean(),
                version > 1 && in.readBoolean());
    }

    private static Frame readProgress(ByteReader in) {
        List<SourceProgress> sources = new ArrayList<>();
        for (int left = in.readCount(Frame.Progress.MAX_SOURCES, "sources"); left > 0; left--) {
            sources.add(new SourceProgress(
                    in.readString(),
                    in.readBoolean() ? OptionalLong.of(in.readLong()) : OptionalLong.empty(),
                    Messages.printable(in.readString())));
        }
        return new Frame.Progress(sources);
    }

    private static void writeProgress(Frame.Progress progress, ByteWriter out) {
        out.writeUnsigned(progress.sources().size());
        for (SourceProgress each : progress.sources()) {
            out.writeString(each.source()).writeBoolean(each.throughNanos().isPresent());
            each.throughNanos().ifPresent(out::writeLong);
            out.writeString(each.stall());
        }
    }

    private static char writeControl(Frame frame, ByteWriter out) {
        if (frame instanceof Frame.Hello hello) {
            out.writeByte(hello.version()).writeString(hello.sender()).writeLong(hello.run());
            out.writeString(hello.token().reveal());
            if (hello.version() > 1) {
                out.writeBoolean(hello.sendsBlocks()).writeBoolean(hello.wantsColumns());
            }
            return 'H';
        } else if (frame instanceof Frame.Welcome welcome) {
            welcome.staged().write(out);
            return 'W';
        } else if (frame instanceof Frame.Credit credit) {
            out.writeUnsigned(credit.bytes());
            return 'C';
        } else if (frame instanceof Frame.Ask ask) {
            out.writeUnsigned(ask.bytes());
            return 'A';
        } else if (frame instanceof Frame.Staged staged) {
            out.writeLong(staged.sequence());
            return 'S';
        } else if (frame instanceof Frame.Loaded loaded) {
            out.writeLong(loaded.sequence()).writeLong(loaded.rejected());
            return 'L';
        } else if (frame instanceof Frame.Columns some) {
            some.columns().write(out.writeString(some.source()));
            return 'O';
        } else if (frame instanceof Frame.Clock clock) {
            out.writeLong(clock.nanos());
            return 'K';
        } else if (frame instanceof Frame.Progress progress) {
            writeProgress(progress, out);
            return 'P';
        } else if (frame instanceof Frame.Refusal refusal) {
            out.writeUnsigned(FAULTS.indexOf(refusal.fault()));
            writeReason(refusal.reason(), out);
            return 'R';
        } else if (frame instanceof Frame.Stalled stalled) {
            writeReason(stalled.reason(), out);
            return 'T';
        }
        return frame instanceof Frame.Grant ? 'G' : 'B';
    }

    private static void writeReason(String reason, ByteWriter out) {
        out.writeString(reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
    }

    private static byte[][] framed(char type, byte[] payload) {
        byte[] header = new ByteWriter(HEADER_BYTES)
                .writeByte(type)
                .writeInt(payload.length)
                .array();
        return new byte[][] {header, payload};
    }
}
