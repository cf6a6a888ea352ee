package dev.freshet.records.block;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.bytes.LittleEndian;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.ValueDomain;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A block's changes as bytes. An instance remembers the schemas it has met, and is for one thread at a time.
 *
 * <pre>
 * changes    = count (unsigned), then for each source:
 *              source (text), origin (text), fingerprint (8), schema (sized), rows (pack), notes (pack), unreadable,
 *              flags (1), and as they say: snapshot, marks of unchanged values (pack), superseded
 * flags      = 1 if part of a snapshot, + 2 if there are marks, + 4 if columns that the schema lacks are unchanged,
 *              + 8 if rejects are superseded
 * superseded = count (unsigned), then for each reject: position (unsigned), step (text), number (4), staged time (8)
 * unreadable = count (unsigned), then for each row: line (signed), reason (text), text (text)
 * snapshot   = begins (1), ends (1), has a time (1), and if so: as of (signed), then the limit on deletes (text, empty
 *              for none), keys of unreadable rows (pack)
 * </pre>
 *
 * The fingerprint is the first eight bytes of the schema's SHA-256. What was read has valid notes; whether its values
 * fit their types is for the engine to check, which can reject a single row.
 */
public final class ChangesCodec {
    private static final int MAX_SCHEMA_BYTES = 256 << 10;
    /** Over all sources, notes included. A constant column takes no bytes, so size alone does not bound memory. */
    private static final long MAX_VALUES = 2L * Limits.MAX_PACK_VALUES;
    /** What an unreadable row, or a column however short, counts as: it is a few objects. */
    private static final int OBJECT_VALUES = 16;

    private static final int REMEMBERED_SCHEMAS = 64;

    private static final int IN_SNAPSHOT = 1;
    private static final int HAS_MARKS = 2;
    private static final int KEEPS_LEFT_OUT = 4;
    private static final int SUPERSEDES = 8;

    private final Map<Schema, EncodedSchema> bySchema = new HashMap<>();
    private final Map<Long, EncodedSchema> byFingerprint = new HashMap<>();
    private final ByteWriter out = new ByteWriter();
    private long[] scratch = {};
    private long valuesLeft;

    public byte[] write(List<Changes> all) {
        writeAll(all);
        return out.toByteArray();
    }

    /** As {@link #write}, but over the codec's own buffer: the bytes are spoiled by the next call. */
    public ByteBuffer lend(List<Changes> all) {
        writeAll(all);
        return ByteBuffer.wrap(out.array(), 0, out.size());
    }

    private void writeAll(List<Changes> all) {
        out.clear().writeUnsigned(all.size());
        for (Changes changes : all) {
            EncodedSchema schema = encode(changes.rows().schema());
            out.writeString(changes.source()).writeString(changes.origin());
            out.writeLong(schema.fingerprint()).writeSized(schema.bytes());
            if (scratch.length < changes.rows().size()) {
                scratch = new long[Math.max(changes.rows().size(), 2 * scratch.length)];
            }
            PackCodec.write(changes.rows(), scratch, out);
            PackCodec.write(changes.notes(), scratch, out);
            out.writeUnsigned(changes.unreadable().size());
            for (UnreadableRow row : changes.unreadable()) {
                out.writeSigned(row.line()).writeString(row.reason()).writeString(row.text());
            }
            Unchanged unchanged = changes.unchanged();
            out.writeByte((changes.snapshot().isPresent() ? IN_SNAPSHOT : 0)
                    | (unchanged.marks().isPresent() ? HAS_MARKS : 0)
                    | (unchanged.leftOutColumns() ? KEEPS_LEFT_OUT : 0)
                    | (changes.superseded().isEmpty() ? 0 : SUPERSEDES));
            changes.snapshot().ifPresent(this::writeSnapshot);
            unchanged.marks().ifPresent(marks -> PackCodec.write(marks, scratch, out));
            if (!changes.superseded().isEmpty()) {
                writeSuperseded(changes.superseded());
            }
        }
    }

    List<Changes> read(ByteReader in) {
        valuesLeft = MAX_VALUES;
        List<Changes> all = new ArrayList<>();
        Set<String> sources = new HashSet<>();
        for (int left = in.readCount(Block.MAX_SOURCES, "sources in a block"); left > 0; left--) {
            String source = in.readString();
            if (!sources.add(source)) {
                throw new DamagedBytesException("a block names " + Messages.quote(source) + " twice");
            }
            String origin = in.readString();
            RowPack rows = readPack(readSchema(in), in);
            RowPack notes = readPack(Changes.NOTES, in);
            requireValid(notes, rows.size());
            all.add(readFlagged(new Changes(source, origin, rows, notes, readUnreadable(in)), in));
        }
        return all;
    }

    private Changes readFlagged(Changes plain, ByteReader in) {
        int flags = in.readByte();
        if ((flags & ~(IN_SNAPSHOT | HAS_MARKS | KEEPS_LEFT_OUT | SUPERSEDES)) != 0) {
            throw new DamagedBytesException("a block's changes have unknown flags");
        }
        Changes changes = (flags & IN_SNAPSHOT) != 0 ? plain.as(readSnapshot(plain, in)) : plain;
        Optional<RowPack> marks =
                (flags & HAS_MARKS) != 0 ? Optional.of(readPack(Unchanged.MARKS, in)) : Optional.empty();
        if (marks.isPresent() && marks.get().size() != plain.rows().size()) {
            throw new DamagedBytesException("a block has " + marks.get().size() + " marks for "
                    + plain.rows().size() + " rows");
        }
        changes = changes.with(new Unchanged((flags & KEEPS_LEFT_OUT) != 0, marks));
        return (flags & SUPERSEDES) != 0 ? changes.superseding(readSuperseded(in)) : changes;
    }

    private void writeSuperseded(List<Reject.Id> rejects) {
        out.writeUnsigned(rejects.size());
        for (Reject.Id reject : rejects) {
            out.writeUnsigned(reject.position()).writeString(reject.step());
            out.writeInt(reject.number()).writeLong(reject.stagedMicros());
        }
    }

    private List<Reject.Id> readSuperseded(ByteReader in) {
        int count = in.readCount(Limits.MAX_PACK_ROWS, "superseded rejects in a block");
        spend((long) count * OBJECT_VALUES);
        List<Reject.Id> rejects = new ArrayList<>();
        while (rejects.size() < count) {
            rejects.add(new Reject.Id(in.readUnsigned(), in.readString(), in.readInt(), in.readLong()));
        }
        return rejects;
    }

    private void writeSnapshot(Snapshot.Part part) {
        Snapshot snapshot = part.snapshot();
        out.writeBoolean(part.begins())
                .writeBoolean(part.ends())
                .writeBoolean(snapshot.asOf().isPresent());
        snapshot.asOf().ifPresent(time -> out.writeSigned(Times.micros(time)));
        out.writeString(snapshot.maxDeletes().map(DeleteLimit::toString).orElse(""));
        PackCodec.write(part.unreadableKeys(), out);
    }

    private Snapshot.Part readSnapshot(Changes changes, ByteReader in) {
        boolean begins = in.readBoolean();
        boolean ends = in.readBoolean();
        Optional<Instant> asOf = in.readBoolean() ? Optional.of(Times.instant(in.readSigned())) : Optional.empty();
        Optional<String> limit = Optional.of(in.readString()).filter(text -> !text.isEmpty());
        RowPack keys = readPack(changes.rows().schema(), in);
        if (keys.size() > changes.unreadable().size()) {
            throw new DamagedBytesException("a snapshot has more keys of unreadable rows than such rows");
        }
        try {
            return new Snapshot.Part(new Snapshot(asOf, limit.map(DeleteLimit::parse)), begins, ends, keys);
        } catch (IllegalArgumentException | BadValueException e) {
            throw new DamagedBytesException("a snapshot has no valid time or limit on deletes");
        }
    }

    private EncodedSchema encode(Schema schema) {
        EncodedSchema known = bySchema.get(schema);
        if (known != null) {
            return known;
        }
        ByteWriter bytes = new ByteWriter();
        schema.write(bytes);
        return remember(schema, bytes.toByteArray());
    }

    private Schema readSchema(ByteReader in) {
        long fingerprint = in.readLong();
        int start = in.skip(in.readCount(MAX_SCHEMA_BYTES, "bytes of a schema"));
        byte[] bytes = Arrays.copyOfRange(in.array(), start, in.position());
        EncodedSchema known = byFingerprint.get(fingerprint);
        if (known == null || !Arrays.equals(known.bytes(), bytes)) {
            known = remember(Schema.read(new ByteReader(bytes)), bytes);
        }
        if (known.fingerprint() != fingerprint) {
            throw new DamagedBytesException("a schema does not match its fingerprint");
        }
        return known.schema();
    }

    private EncodedSchema remember(Schema schema, byte[] bytes) {
        if (byFingerprint.size() == REMEMBERED_SCHEMAS) {
            byFingerprint.clear();
            bySchema.clear();
        }
        EncodedSchema encoded = new EncodedSchema(
                schema, bytes, LittleEndian.getLong(Digest.sha256().digest(bytes), 0));
        byFingerprint.put(encoded.fingerprint(), encoded);
        bySchema.put(schema, encoded);
        return encoded;
    }

    private RowPack readPack(Schema schema, ByteReader in) {
        RowPack pack = PackCodec.read(schema, in);
        spend((long) (pack.size() + OBJECT_VALUES) * schema.size());
        if (pack.mayHaveRetractions()) {
            throw new DamagedBytesException("a block holds retractions, which only the engine makes");
        }
        return pack;
    }

    private List<UnreadableRow> readUnreadable(ByteReader in) {
        int count = in.readCount(Limits.MAX_PACK_ROWS, "unreadable rows in a block");
        spend((long) count * OBJECT_VALUES);
        List<UnreadableRow> rows = new ArrayList<>();
        while (rows.size() < count) {
            rows.add(new UnreadableRow(in.readSigned(), in.readString(), in.readString()));
        }
        return rows;
    }

    private void spend(long values) {
        valuesLeft -= values;
        if (valuesLeft < 0) {
            throw new DamagedBytesException("a block holds more than the limit of " + MAX_VALUES + " values");
        }
    }

    private static void requireValid(RowPack notes, int rows) {
        if (notes.size() != rows) {
            throw new DamagedBytesException("a block has " + notes.size() + " notes for " + rows + " rows");
        }
        Column ops = notes.column(Changes.OP);
        Column times = notes.column(Changes.SOURCE_TIME);
        for (int row = 0; row < rows; row++) {
            long op = ops.getLong(row);
            boolean known = !ops.isNull(row) && op >= Op.INSERT.code() && op <= Op.DELETE.code();
            if (!known || !ValueDomain.contains(Type.INSTANT, times.getLong(row))) {
                throw new DamagedBytesException("row " + row + " of a block has no valid operation or source time");
            }
        }
    }

    private record EncodedSchema(Schema schema, byte[] bytes, long fingerprint) {}
}
