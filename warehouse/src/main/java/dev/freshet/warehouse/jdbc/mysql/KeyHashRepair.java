package dev.freshet.warehouse.jdbc.mysql;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.jdbc.dialect.JdbcTransaction;
import dev.freshet.warehouse.jdbc.dialect.WarehouseDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Gives their right {@link KeyHash} to rows that were inserted, or given another key, by hand. No write finds them without. */
final class KeyHashRepair implements ResultSink {
    private record Move(String from, String to) {}

    private static final int MOST_MOVES_A_PASS = 50_000;

    private final TableSpec table;
    private final List<Move> moves = new ArrayList<>();

    private KeyHashRepair(TableSpec table) {
        this.table = table;
    }

    static void run(WarehouseDatabase database, TableSpec table) throws SQLException {
        try (JdbcTransaction transaction = database.begin()) {
            boolean hashed = database.exists(transaction, table.name())
                    && database.inspect(transaction, table).uniqueKeys().contains(List.of(KeyHash.COLUMN));
            transaction.commit();
            if (!hashed) {
                return;
            }
        }
        String columns = SqlText.quote(
                Stream.concat(table.key().stream(), Stream.of(KeyHash.COLUMN)).toList());
        KeyHashRepair pass;
        do {
            pass = new KeyHashRepair(table);
            database.query("SELECT " + columns + " FROM " + SqlText.quote(table.name()), pass);
            pass.move(database);
        } while (pass.moves.size() == MOST_MOVES_A_PASS);
    }

    @Override
    public void columns(Schema schema) {}

    @Override
    public void rows(RowPack rows) {
        int width = table.key().size();
        Column stored = rows.column(width);
        Column right = KeyHash.hashes(rows.columns().subList(0, width), rows.size());
        for (int row = 0; row < rows.size() && moves.size() < MOST_MOVES_A_PASS; row++) {
            if (!Arrays.equals(
                    stored.bytes(),
                    stored.start(row),
                    stored.end(row),
                    right.bytes(),
                    right.start(row),
                    right.end(row))) {
                moves.add(new Move(literal(stored, row), literal(right, row)));
            }
        }
    }

    /** A row whose place is taken is deleted; the comparison that follows sees to whatever is then missing. */
    private void move(WarehouseDatabase database) throws SQLException {
        String name = SqlText.quote(table.name());
        try (JdbcTransaction transaction = database.begin()) {
            for (Move move : moves) {
                String where = " WHERE " + KeyHash.COLUMN + " = " + move.from();
                transaction.execute("UPDATE IGNORE " + name + " SET " + KeyHash.COLUMN + " = " + move.to() + where);
                transaction.execute("DELETE FROM " + name + where);
            }
            transaction.commit();
        }
    }

    private static String literal(Column hashes, int row) {
        return "X'" + HexFormat.of().formatHex(hashes.bytes(), hashes.start(row), hashes.end(row)) + "'";
    }
}
