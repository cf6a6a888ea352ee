package dev.freshet.cli.lazy;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.jdbc.duckdb.DuckResults;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** As much of a result as a page can show. Values are text, since a browser would round long numbers. */
final class FirstRows implements ResultSink {
    /** The kind is {@code number}, {@code time} or {@code text}. */
    record Heading(String name, String kind) {}

    private static final int MAX_ROWS = 20_000;
    private static final int MAX_CHARACTERS = 8 << 20;

    final List<Heading> headings = new ArrayList<>();
    final List<List<@Nullable String>> rows = new ArrayList<>();
    boolean cut;

    private long characters;

    void read(ResultSet result) throws SQLException {
        try {
            DuckResults.read(result, this);
        } catch (Enough enough) {
            cut = true;
        }
    }

    @Override
    public void columns(Schema schema) {
        schema.fields().forEach(field -> headings.add(new Heading(field.name(), kindOf(field.type()))));
    }

    @Override
    public void rows(RowPack pack) {
        for (int row = 0; row < pack.size(); row++) {
            if (rows.size() == MAX_ROWS || characters > MAX_CHARACTERS) {
                throw new Enough();
            }
            List<@Nullable String> cells = new ArrayList<>();
            for (Object value : pack.values(row)) {
                String text = value == null ? null : textOf(value);
                characters += text == null ? 4 : text.length();
                cells.add(text);
            }
            rows.add(cells);
        }
    }

    private static String kindOf(Type type) {
        return type.isNumber() ? "number" : type.equals(Type.TIMESTAMP) || type.equals(Type.INSTANT) ? "time" : "text";
    }

    private static String textOf(Object value) {
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
    }

    private static final class Enough extends RuntimeException {}
}
