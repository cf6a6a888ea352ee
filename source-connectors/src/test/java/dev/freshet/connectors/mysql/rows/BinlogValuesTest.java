package dev.freshet.connectors.mysql.rows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.connectors.mysql.schema.TableColumn;
import dev.freshet.connectors.mysql.schema.TableColumn.Capacity;
import dev.freshet.connectors.mysql.schema.TableColumn.Kind;
import dev.freshet.connectors.mysql.schema.TableColumn.Storage;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BinlogValuesTest {
    /** A column's type and metadata in a table map, and its value in a row, in hexadecimal. */
    private record Cell(Kind kind, String type, String metadata, String value, String printed) {
        int places() {
            return kind == Kind.DECIMAL ? 4 : kind == Kind.DATETIME ? 2 : 0;
        }
    }

    private static final List<Cell> CELLS = List.of(
            new Cell(Kind.INTEGER, "09", "", "feffff", "-2"),
            new Cell(Kind.DECIMAL, "f6", "0e04", "7ef204c72dfb2d", "-1234567890.1234"),
            new Cell(Kind.FLOAT, "04", "04", "0000c03f", "1.5"),
            new Cell(Kind.DOUBLE, "05", "08", "000000000000f83f", "1.5"),
            new Cell(Kind.BIT, "10", "0201", "0201", "513"),
            new Cell(Kind.YEAR, "0d", "", "7e", "2026"),
            new Cell(Kind.DATE, "0a", "", "43d40f", "2026-02-03"),
            new Cell(Kind.DATETIME, "12", "02", "99b906900019", "2026-02-03 09:00:00.25"),
            new Cell(Kind.TIMESTAMP, "11", "00", "00015180", "1970-01-02 00:00:00"),
            new Cell(Kind.TIME, "13", "00", "801083", "01:02:03"),
            new Cell(Kind.TEXT, "0f", "2c01", "0300746561", "tea"),
            new Cell(Kind.ENUM, "fe", "f701", "02", "2"),
            new Cell(Kind.UUID, "fe", "fe10", "02abcd", "abcd0000-0000-0000-0000-000000000000"),
            new Cell(
                    Kind.JSON,
                    "f5",
                    "01",
                    "2c" + "00" + "01002b000b000100020c0061" + "04001f000507000c10000b12000f1a00" + "0178"
                            + "000000000000f83f" + "f603020095",
                    "{\"a\": [7, \"x\", 1.5, 21]}"));

    private static final List<TableColumn> COLUMNS = CELLS.stream()
            .map(cell -> new TableColumn(
                    "c",
                    CELLS.indexOf(cell),
                    cell.kind(),
                    false,
                    "",
                    cell.places(),
                    List.of(),
                    new Capacity(Storage.FIXED, 0, true),
                    ""))
            .toList();

    @Test
    void aDamagedTableMapOrRowIsReadOrRefusedAsDamage() {
        String metadata = all(Cell::metadata);
        String map =
                hex(CELLS.size()) + all(Cell::type) + hex(metadata.length() / 2) + metadata + "ffff" + "0403026964";
        byte[] sound = HexFormat.of().parseHex(hex(map.length() / 2) + map + "0000" + all(Cell::value));
        assertThat(read(sound)).isEqualTo(CELLS.stream().map(Cell::printed).toList());

        Random random = new Random(6);
        int refused = 0;
        for (int trial = 0; trial < 10_000; trial++) {
            byte[] damaged = Arrays.copyOf(sound, trial % 8 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
            for (int hit = 0; hit <= trial % 3; hit++) {
                damaged[random.nextInt(damaged.length)] = (byte) random.nextInt(trial % 2 == 0 ? 256 : 16);
            }
            try {
                read(damaged);
            } catch (DamagedBytesException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    /** As the connector does, it reads only the columns whose types are the catalog's. */
    private static List<String> read(byte[] mapAndRow) {
        ByteReader in = new ByteReader(mapAndRow);
        TableMap map = TableMap.read(1, new ByteReader(mapAndRow, in.skip(in.readByte()), in.position()));
        int[] places = IntStream.range(0, map.width())
                .map(column -> column < COLUMNS.size() && map.holds(column, COLUMNS.get(column)) ? column : -1)
                .toArray();
        RowImage row = new RowImage(COLUMNS.size());
        map.readRow(in, places, COLUMNS, row);
        return IntStream.range(0, COLUMNS.size())
                .mapToObj(column -> row.isNull(column) ? "NULL" : new String(row.value(column), UTF_8))
                .toList();
    }

    private static String all(Function<Cell, String> part) {
        return CELLS.stream().map(part).collect(joining());
    }

    private static String hex(int count) {
        return HexFormat.of().toHexDigits((byte) count);
    }
}
