package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.jdbc.Rig.MANY;
import static dev.freshet.warehouse.jdbc.Rig.keyed;
import static dev.freshet.warehouse.jdbc.Rig.keyless;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.warehouse.Part;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Setup.class)
class ValuesTest extends RigTest {
    private static final Map<String, List<Object>> HARD_VALUES = hardValues();

    private static Map<String, List<Object>> hardValues() {
        byte[] everyByte = new byte[256];
        IntStream.range(0, everyByte.length).forEach(i -> everyByte[i] = (byte) i);
        List<Object> texts = List.of(
                "",
                " ",
                "a ",
                "NULL",
                "\\N",
                "D:\\new\\",
                "tab\there\r\n",
                "'); drop table t; --",
                "nul\0\u001a",
                "?{fn x}",
                "Zoë 😀 \uffff");
        Map<String, List<Object>> values = new LinkedHashMap<>();
        values.put("boolean", List.of(true, false));
        values.put("int", List.of(Integer.MIN_VALUE, Integer.MAX_VALUE, 0));
        values.put("bigint", List.of(Long.MIN_VALUE, Long.MAX_VALUE, 9_007_199_254_740_995L));
        values.put("decimal(4,1)", decimals("-999.9", "0.1"));
        values.put("decimal(9,9)", decimals("-0.999999999", "0.000000001"));
        values.put("decimal(18,2)", decimals("-9999999999999999.99", "0"));
        values.put("decimal(38,0)", decimals("9".repeat(38), "-" + "9".repeat(38), "18446744073709551615", "-1"));
        values.put("decimal(38,30)", decimals("-99999999." + "9".repeat(30), "1e-30"));
        values.put(
                "double", List.of(Double.MAX_VALUE, -Double.MIN_VALUE, 0.1, 0.1 + 0.2, 2e-3, Math.nextUp(1e22), 0.0));
        values.put("varchar(30)", texts);
        values.put("text", texts);
        values.put(
                "json",
                List.of(
                        "null",
                        "\"Zoë 😀 '\\\\ \\n \\u0000\"",
                        "{\"b\":1.50,\"a\":[1e999,12345678901234567890.123456789012345678901],\"b\":{}}"));
        values.put("bytes", List.of(new byte[0], everyByte, new byte[] {'\\', 'N'}, new byte[] {(byte) 0xC3, '\\'}));
        values.put(
                "date",
                Stream.of("0001-01-01", "1582-10-10", "9999-12-31")
                        .<Object>map(LocalDate::parse)
                        .toList());
        // The third falls in a gap of the JVM's zone.
        List<String> times = List.of(
                "0001-01-01T00:00:00",
                "1969-12-31T23:59:59.999999",
                "2026-09-27T03:00:00",
                "1582-10-10T12:00:00",
                "9999-12-31T23:59:59.999999");
        values.put("timestamp", times.stream().<Object>map(LocalDateTime::parse).toList());
        values.put(
                "instant",
                times.stream().<Object>map(time -> Instant.parse(time + "Z")).toList());
        return values;
    }

    @Test
    void everyTypeComesBackExactlyAsValueAndAsKeyWhateverTheSessionsDefaults() {
        List<String> types = List.copyOf(HARD_VALUES.keySet());
        String[] columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + ": " + types.get(i))
                .toArray(String[]::new);
        TableSpec plain = keyless("plain", columns);
        TableSpec byAll = keyed("by_all", plain.schema().names(), columns);
        PackBuilder builder = pack(plain).add(new Object[columns.length]);
        for (int row = 0; row < MANY; row++) {
            int at = row;
            builder.add(HARD_VALUES.values().stream()
                    .map(values -> values.get(at % values.size()))
                    .toArray());
        }
        RowPack rows = builder.build();
        String hostile = "&connectionTimeZone=Asia/Tokyo&characterEncoding=ISO8859_1"
                + "&sessionVariables=time_zone='-07:00',sql_mode='NO_BACKSLASH_ESCAPES,ANSI_QUOTES'";
        rig.startAt(setup == Setup.DUCKDB ? null : rig.url() + hostile, plain, byAll);

        rig.commit(Part.ofInserts(plain, rows), Part.ofInserts(byAll, rows), Part.ofUpserts(byAll, rows));

        for (String table : List.of("plain", "by_all")) {
            Result result = rig.query("select * from " + table);
            assertThat(result.schema.names()).isEqualTo(plain.schema().names());
            assertThat(result.schema.field(types.indexOf("json")).type()).isEqualTo(Type.JSON);
            assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Result.lines(rows));
        }
        rig.commit(Part.ofDeletes(byAll, rows.slice(0, MANY)));
        assertThat(rig.rows("select * from by_all")).isEqualTo(Result.lines(rows.slice(MANY, MANY + 1)));
    }

    @Test
    void theLatestRowWinsAlsoAfterManyKeysThatWereNew() {
        TableSpec items = Rig.latestWins(ITEMS);
        rig.start(items);
        rig.commit(Part.ofUpserts(items, Rig.filler(items, 100).add(1, "first").build()));
        rig.commit(Part.ofUpserts(
                items, Rig.filler(items, 200).add(1, "second").add(2, "first").build()));
        rig.commit(Part.ofUpserts(items, Rig.filler(items, 300).add(2, "second").build()));

        assertThat(rig.rows("select id, name from items where id < 100 order by id"))
                .containsExactly("1|second", "2|second");
        assertThat(rig.rows("select count(*) from items")).containsExactly(String.valueOf(3 * Rig.MANY + 2));
    }

    @Test
    void aPrimaryKeyOfEveryTypeFindsItsRows() {
        List<String> types = HARD_VALUES.keySet().stream()
                .filter(type -> !type.matches("text|bytes|json"))
                .toList();
        String[] columns = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + ": " + types.get(i) + " not null")
                .toArray(String[]::new);
        TableSpec table = keyed("t", Schema.parse(columns).names(), columns);
        PackBuilder builder = pack(table);
        for (int row = 0; row < MANY; row++) {
            int at = row;
            builder.add(types.stream()
                    .map(HARD_VALUES::get)
                    .map(values -> values.get(at % values.size()))
                    .toArray());
        }
        RowPack rows = builder.build();
        rig.start(table);

        rig.commit(Part.ofInserts(table, rows), Part.ofDeletes(table, rows.slice(1, MANY)));

        assertThat(rig.rows("select * from t")).isEqualTo(Result.lines(rows.slice(0, 1)));
    }

    @Test
    void keysThatLookAlikeStayApart() {
        TableSpec table = keyed("t", List.of("k"), "k: varchar(10) not null");
        PackBuilder rows =
                pack(table).add("north").add("NORTH").add("north ").add("nórth").add("");
        IntStream.range(0, MANY).forEach(i -> rows.add("x" + i));
        rig.start(table);

        rig.commit(Part.ofUpserts(table, rows.build()), Part.ofDeletes(table, keys(table, "north")));

        assertThat(rig.rows("select k from t where k not like 'x%'"))
                .containsExactlyInAnyOrder("NORTH", "north ", "nórth", "");
    }

    @Test
    void anyNameWorks() {
        TableSpec table = keyed(
                "order",
                List.of("group"),
                "group: int not null",
                "unit price?: int",
                "a`b\"c'd{e}\\: int",
                "größe.x: int");
        PackBuilder rows = pack(table);
        IntStream.range(0, MANY).forEach(i -> rows.add(i, 1, 2, 3));
        RowPack pack = rows.build();
        rig.start(table);

        rig.commit(Part.ofInserts(table, pack), Part.ofUpserts(table, pack), Part.ofDeletes(table, keys(table, 0)));

        Result result = rig.query("select * from " + (setup == Setup.DUCKDB ? "\"order\"" : "`order`"));
        assertThat(result.schema.names()).isEqualTo(table.schema().names());
        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(Result.lines(pack.slice(1, MANY)));
    }

    @Test
    void keysMayBeLongerThanAnIndexAndRowsWiderThanAServerAllows() {
        Stream<String> narrow = IntStream.range(0, 300).mapToObj(i -> "n" + i + ": varchar(50)");
        String[] columns = Stream.concat(Stream.of("k: varchar(20000) not null", "wide: varchar(16000)"), narrow)
                .toArray(String[]::new);
        TableSpec table = keyed("t", List.of("k"), columns);
        String stem = "é".repeat(19_999);
        PackBuilder rows = pack(table);
        for (String last : List.of("a", "b")) {
            Object[] values = new Object[columns.length];
            Arrays.fill(values, "short");
            values[0] = stem + last;
            values[1] = "😀".repeat(16_000);
            rows.add(values);
        }
        RowPack pack = rows.build();
        rig.start(table);

        rig.commit(Part.ofInserts(table, pack), Part.ofDeletes(table, keys(table, stem + "a")));

        assertThat(rig.rows("select * from t")).isEqualTo(Result.lines(pack.slice(1, 2)));
    }

    @Test
    void aGrandTotalIsOneRowOrNone() {
        TableSpec total = keyed("total", List.of(), "amount: bigint");
        rig.start(total);

        rig.commit(Part.ofUpserts(total, pack(total).add(1).build()));
        rig.commit(Part.ofUpserts(total, pack(total).add(2).build()));
        assertThat(rig.rows("select * from total")).containsExactly("2");

        rig.commit(Part.ofDeletes(total, RowPack.of(Schema.of(), List.of(), 1)));
        assertThat(rig.rows("select * from total")).isEmpty();
    }

    @Test
    void aRandomHistoryLeavesWhatAMapDoes() {
        long seed = 20_261_225L + setup.name().length();
        Random random = new Random(seed);
        TableSpec table = keyed("t", List.of("b", "a"), "a: int not null", "v: bigint", "b: int not null");
        Map<Integer, Long> expected = new HashMap<>();
        rig.start(table);
        for (int commit = 0; commit < 8; commit++) {
            rig.commit(randomPart(table, expected, random), randomPart(table, expected, random));
        }

        assertThat(rig.rows("select * from t"))
                .as("seed %d", seed)
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(row -> row.getKey() % 20 + "|" + row.getValue() + "|" + row.getKey() / 20)
                        .toList());
    }

    private static Part randomPart(TableSpec table, Map<Integer, Long> rows, Random random) {
        PackBuilder deletes = new PackBuilder(Part.keySchema(table));
        PackBuilder upserts = pack(table);
        PackBuilder inserts = pack(table);
        random.ints(random.nextInt(600), 0, 800).distinct().forEach(key -> {
            long value = random.nextLong();
            if (value % 3 == 0) {
                rows.remove(key);
                deletes.add(key / 20, key % 20);
            } else {
                boolean knownNew = rows.put(key, value) == null && value > 0;
                (knownNew ? inserts : upserts).add(key % 20, value, key / 20);
            }
        });
        return new Part(table.name(), deletes.build(), upserts.build(), inserts.build());
    }

    private static List<Object> decimals(String... numbers) {
        return Stream.of(numbers).<Object>map(BigDecimal::new).toList();
    }
}
