package dev.freshet.warehouse.part;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.block.Origins;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * The parts of one table as bytes.
 *
 * <pre>
 * part = version      1 byte
 *        fingerprint  8 bytes   of the table's columns, key and way of writing
 *        deletes      rows      of the key's columns
 *        upserts      rows
 *        inserts      rows
 *        checksum     4 bytes   CRC-32C of all before it
 * rows = a {@link PackCodec pack}, and from version 2 on its {@link Origins}
 * </pre>
 */
public final class PartCodec {
    private static final int VERSION = 2;
    private static final int FIRST_VERSION_WITH_ORIGINS = 2;

    private final TableSpec table;
    private final Schema keySchema;
    private final long fingerprint;

    public PartCodec(TableSpec table) {
        this.table = table;
        this.keySchema = Part.keySchema(table);
        this.fingerprint = Digest.fingerprint(table.schema() + " " + table.key() + " " + table.writes());
    }

    /** By name, the codecs of these tables and of {@link RejectsTable#TABLE}. */
    public static Map<String, PartCodec> byTable(List<TableSpec> tables) {
        Map<String, PartCodec> codecs = new LinkedHashMap<>();
        tables.forEach(table -> codecs.put(table.name(), new PartCodec(table)));
        codecs.put(RejectsTable.TABLE.name(), new PartCodec(RejectsTable.TABLE));
        return codecs;
    }

    public TableSpec table() {
        return table;
    }

    public long fingerprint() {
        return fingerprint;
    }

    public byte[] encode(Part part) {
        ByteWriter out = new ByteWriter(256 + part.size() * table.schema().size() * Integer.BYTES);
        out.writeByte(VERSION).writeLong(fingerprint);
        for (RowPack rows : List.of(part.deletes(), part.upserts(), part.inserts())) {
            PackCodec.write(rows, out);
            part.origins().byCause(rows).write(out);
        }
        return out.writeInt(checksum(out.array(), out.size())).toByteArray();
    }

    /** Checks that the bytes are a whole part of this table, and returns a reader of its packs. */
    public ByteReader verify(byte[] bytes) {
        int end = Math.max(0, bytes.length - Integer.BYTES);
        ByteReader in = new ByteReader(bytes, 0, end);
        String what = "a part for table " + quote(table.name());
        in.readVersion(VERSION, what);
        if (new ByteReader(bytes, end, bytes.length).readInt() != checksum(bytes, end)) {
            throw new DamagedBytesException(what + " is damaged: its checksum is wrong");
        }
        if (in.readLong() != fingerprint) {
            throw WarehouseException.differentPipelines(
                    "table " + quote(table.name()) + " has other columns or another key");
        }
        return in;
    }

    public Part decode(byte[] bytes) {
        ByteReader in = verify(bytes);
        boolean hasOrigins = bytes[0] >= FIRST_VERSION_WITH_ORIGINS;
        Origins.Builder origins = new Origins.Builder();
        Function<Schema, RowPack> readRows = schema -> {
            RowPack rows = PackCodec.read(schema, in);
            return origins.addAll(rows, hasOrigins ? Origins.read(in, rows.size()) : Origins.NONE);
        };
        RowPack deletes = readRows.apply(keySchema);
        RowPack upserts = readRows.apply(table.schema());
        RowPack inserts = readRows.apply(table.schema());
        in.expectEnd();
        return new Part(table.name(), deletes, upserts, inserts, origins.build());
    }

    private static int checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }
}
