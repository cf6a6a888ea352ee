package dev.freshet.records.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.type.Type;

/** A row as a JSON object. It is written by hand so that the client, which links this module, needs no JSON library. */
public final class JsonFormatter {
    private JsonFormatter() {}

    public static String format(RowPack pack, int row) {
        ByteWriter out = new ByteWriter();
        write(pack, row, out);
        return out.toString();
    }

    public static void write(RowPack pack, int row, ByteWriter out) {
        out.writeByte('{');
        for (int i = 0; i < pack.schema().size(); i++) {
            byte[] name = pack.schema().field(i).name().getBytes(UTF_8);
            JsonStrings.quote(name, 0, name.length, i == 0 ? out : out.writeByte(','));
            writeValue(pack.column(i), row, out.writeByte(':'));
        }
        out.writeByte('}');
    }

    private static void writeValue(Column column, int row, ByteWriter out) {
        Type type = column.type();
        if (column.isNull(row)) {
            out.write("null");
        } else if (type.isText()) {
            JsonStrings.quote(column.bytes(), column.start(row), column.end(row), out);
        } else if (type.isNumber() || type.kind() == Type.Kind.BOOLEAN || type.kind() == Type.Kind.JSON) {
            TextFormatter.write(column, row, out);
        } else {
            TextFormatter.write(column, row, out.writeByte('"'));
            out.writeByte('"');
        }
    }
}
