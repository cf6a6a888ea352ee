package dev.freshet.warehouse.jdbc.dialect;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.ResultSink;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns a query's result into packs. Values are read as text and then parsed, so no digit and no time passes through a
 * driver's conversions. A column whose first pack holds a value that its type cannot, such as NaN or a date of zeros,
 * stays text.
 */
public final class ResultReader {
    /** Reads one value of the current row. */
    public interface Cell {
        /** A {@code byte[]} for a column of bytes, else a {@code String}; null for NULL. */
        @Nullable
        Object read(ResultSet row, int column) throws SQLException;
    }

    /** The type that a result's column should have, and how to read it. */
    public record Mapping(Type type, Cell cell) {
        public static final Mapping BYTES = new Mapping(Type.BYTES, ResultSet::getBytes);

        public static Mapping parsed(Type type) {
            return new Mapping(type, ResultSet::getString);
        }

        /** Digits past 38 are mostly headroom, which the database gives to sums and products. */
        public static Mapping decimal(int places) {
            int digits = Type.MAX_DECIMAL_DIGITS;
            return parsed(places <= digits ? Type.decimal(digits, places) : Type.TEXT);
        }
    }

    /** A dialect's choice of mapping. */
    public interface Mapper {
        Mapping map(ResultSetMetaData result, int column) throws SQLException;
    }

    private static final int PACK_ROWS = 4_096;
    private static final int PACK_BYTES = 2 << 20;

    private final TextParser parser = new TextParser(ZoneOffset.UTC);
    private final ResultSet result;
    private final List<Mapping> mappings = new ArrayList<>();
    private final PackBuilder unparsed;
    private boolean exhausted;

    private ResultReader(ResultSet result, Mapper mapper) throws SQLException {
        this.result = result;
        ResultSetMetaData columns = result.getMetaData();
        Set<String> names = new HashSet<>();
        List<Field> fields = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            Mapping mapping = mapper.map(columns, i);
            mappings.add(mapping);
            Type type = mapping.type().equals(Type.BYTES) ? Type.BYTES : Type.TEXT;
            fields.add(new Field(unusedName(columns.getColumnLabel(i), names), type, true));
        }
        unparsed = new PackBuilder(new Schema(fields));
    }

    public static void read(ResultSet result, Mapper mapper, ResultSink sink) throws SQLException {
        ResultReader reader = new ResultReader(result, mapper);
        RowPack pack = reader.nextPack();
        Schema schema = reader.schemaThatHolds(pack);
        sink.columns(schema);
        for (; !pack.isEmpty(); pack = reader.nextPack()) {
            sink.rows(reader.parse(pack, schema));
        }
    }

    private RowPack nextPack() throws SQLException {
        int mostRows = Math.min(PACK_ROWS, Limits.maxPackRows(mappings.size()));
        while (!exhausted && unparsed.size() < mostRows && unparsed.sizeInBytes() < PACK_BYTES) {
            exhausted = !result.next();
            if (!exhausted) {
                readRow();
            }
        }
        return unparsed.build();
    }

    private void readRow() throws SQLException {
        for (int i = 0; i < mappings.size(); i++) {
            try {
                unparsed.column(i).append(mappings.get(i).cell().read(result, i + 1));
            } catch (BadValueException e) {
                throw misfit(unparsed.schema().field(i), e, "select a part of it");
            }
        }
        unparsed.endRow();
    }

    private Schema schemaThatHolds(RowPack first) {
        List<Field> fields = new ArrayList<>(first.schema().fields());
        for (int i = 0; i < fields.size(); i++) {
            Type type = mappings.get(i).type();
            if (parses(first.column(i), type)) {
                fields.set(i, new Field(fields.get(i).name(), type, true));
            }
        }
        return new Schema(fields);
    }

    private boolean parses(Column text, Type type) {
        try {
            parse(text, type);
            return true;
        } catch (BadValueException e) {
            return false;
        }
    }

    private RowPack parse(RowPack pack, Schema schema) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < schema.size(); i++) {
            try {
                columns.add(parse(pack.column(i), schema.field(i).type()));
            } catch (BadValueException e) {
                throw misfit(schema.field(i), e, "cast it to text");
            }
        }
        return pack.withColumns(schema, columns);
    }

    private Column parse(Column text, Type type) {
        if (text.type().equals(type)) {
            return text;
        }
        ColumnBuilder parsed = new ColumnBuilder(type, text.size());
        for (int row = 0; row < text.size(); row++) {
            if (text.isNull(row)) {
                parsed.appendNull();
            } else {
                parser.append(text.bytes(), text.start(row), text.end(row), parsed);
            }
        }
        return parsed.build();
    }

    private static String unusedName(String label, Set<String> used) {
        String name = label;
        for (int repeat = 2; !used.add(name); repeat++) {
            name = label + "_" + repeat;
        }
        return name;
    }

    private static FreshetException misfit(Field field, BadValueException why, String remedy) {
        return new FreshetException(
                FreshetException.Fault.USAGE,
                "the result's column " + Messages.quote(field.name()) + ": " + why.getMessage() + "; " + remedy);
    }
}
