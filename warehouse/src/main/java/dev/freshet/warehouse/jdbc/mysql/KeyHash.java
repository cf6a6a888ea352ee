package dev.freshet.warehouse.jdbc.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The invisible primary key of a table whose own key cannot be one, because it is empty, long, or may hold NULL. It is
 * the first 128 bits of the SHA-256 of the key's values in {@link RowCodec}'s form.
 */
final class KeyHash {
    static final String COLUMN = "freshet_key";

    private static final int BYTES = 16;
    private static final Field FIELD = new Field(COLUMN, Type.BYTES, false);

    private KeyHash() {}

    /** MariaDB wants a default for an invisible column. */
    static String definition(TableSpec table) {
        return COLUMN + " BINARY(" + BYTES + ") NOT NULL DEFAULT '' INVISIBLE COMMENT '" + comment(table) + "'";
    }

    /** Says what is hashed, so that a change of the key is noticed. Widening a column changes no hash. */
    static String comment(TableSpec table) {
        String key = Part.keySchema(table).fields().stream()
                .map(field -> field.name().toLowerCase(Locale.ROOT)
                        + '\0'
                        + field.type().scale())
                .collect(joining("\0"));
        return "hash of the key, version 1, " + Digest.hex(key);
    }

    /** The rows with their key's hash as one more column. */
    static RowPack appendTo(RowPack rows, List<String> key) {
        List<Field> fields = new ArrayList<>(rows.schema().fields());
        List<Column> columns = new ArrayList<>(rows.columns());
        fields.add(FIELD);
        columns.add(hashes(key.stream().map(rows::column).toList(), rows.size()));
        return rows.withColumns(new Schema(fields), columns);
    }

    static Column hashes(List<Column> key, int size) {
        Column[] columns = key.toArray(Column[]::new);
        MessageDigest digest = Digest.sha256();
        ByteWriter encoded = new ByteWriter();
        ColumnBuilder hashes = new ColumnBuilder(Type.BYTES, size);
        for (int row = 0; row < size; row++) {
            RowCodec.write(columns, row, encoded.clear());
            digest.update(encoded.array(), 0, encoded.size());
            hashes.putBytes(digest.digest(), 0, BYTES);
        }
        return hashes.build();
    }
}
