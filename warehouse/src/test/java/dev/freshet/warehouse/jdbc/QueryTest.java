package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.jdbc.Rig.keyless;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.records.FreshetException;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.testing.Flavor;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"DUCKDB", "MYSQL_LOAD", "MARIADB_LOAD"})
class QueryTest extends RigTest {
    @Test
    void aGlobalTimeLimitIsLiftedAndTheUrlsOwnStays() {
        assumeTrue(rig.server != null, "only a server has such a limit");
        String limit = setup.flavor == Flavor.MYSQL ? "max_execution_time" : "max_statement_time";
        String query = "select cast(@@" + limit + " as signed)";
        rig.execute("SET GLOBAL " + limit + " = 3600000");
        try {
            rig.start(ITEMS);
            assertThat(rig.rows(query)).containsExactly("0");
            rig.startAt(rig.url() + "&sessionVariables=" + limit + "=60000", ITEMS);
            assertThat(rig.rows(query)).containsExactly("60000");
        } finally {
            rig.execute("SET GLOBAL " + limit + " = 0");
        }
    }

    @Test
    void openingToQueryOrToCheckCreatesNothing() {
        DatabaseSettings settings = rig.settings(rig.url(), "shop", SALES);
        WarehouseSurvey.of(settings).requireFit();
        try (Warehouse reader = JdbcWarehouse.openToQuery(settings)) {
            rig.warehouse = reader;

            assertThat(rig.rows("/* one */ select 1 + 1;")).containsExactly("2");
            assertThat(rig.rejects().schema).isEqualTo(RejectsTable.TABLE.schema());
            assertThatThrownBy(() -> rig.rows("select * from Sales"))
                    .hasMessageContainingAll("table \"sales\" does not exist", "freshet load");
            assertThatThrownBy(() -> rig.rows("select * from wholesales")).hasMessageStartingWith("the query failed");
            assertThat(rig.rows("show tables")).isEmpty();
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void timesAreReadAsStoredWhereTheJvmsZoneRepeatsOrSkipsAnHour() {
        TableSpec table = keyless("t", "seen: instant", "wall: timestamp");
        ZoneRules rules = ZoneId.systemDefault().getRules();
        PackBuilder rows = pack(table).add(null, null);
        Instant change = Instant.parse("2026-01-01T00:00:00Z");
        for (int i = 0; i < 2; i++) {
            ZoneOffsetTransition transition = rules.nextTransition(change);
            assumeTrue(transition != null, "the build gives tests a zone with summer time");
            change = transition.getInstant();
            for (int minutes = -90; minutes <= 90; minutes += 30) {
                rows.add(
                        change.plusSeconds(60L * minutes),
                        transition.getDateTimeBefore().plusMinutes(minutes));
            }
        }
        RowPack stored = rows.build();
        rig.start(table);
        rig.commit(Part.ofInserts(table, stored));

        List<List<Object>> adopted = new ArrayList<>();
        try (Remodeling reader = new JdbcRemodeling(rig.settings(rig.url(), "shop", table))) {
            reader.read(table, pack -> adopted.addAll(values(pack)));
        }

        assertThat(adopted).containsExactlyInAnyOrderElementsOf(values(stored));
        assertThat(rig.query("select seen from t").column("seen"))
                .hasSameSizeAs(adopted)
                .doesNotHaveDuplicates();
    }

    private static List<List<Object>> values(RowPack rows) {
        return IntStream.range(0, rows.size()).mapToObj(rows::values).toList();
    }

    @Test
    void aReaderThatKnowsNoTablesStillGetsBooleansInstantsAndEveryDigit() throws Exception {
        TableSpec table = keyless("t", "flag: boolean", "seen: instant", "amount: decimal(38,2)");
        BigDecimal large = new BigDecimal("12345678901234567890123456789012345.67");
        Instant seen = Instant.parse("2026-02-03T09:00:00Z");
        rig.start(table);
        rig.commit(Part.ofInserts(
                table, pack(table).add(true, seen, large).add(true, seen, 1).build()));
        rig.stop();

        try (Warehouse reader = JdbcWarehouse.openToQuery(rig.settings(rig.url(), "shop"))) {
            rig.warehouse = reader;
            Result result = rig.query(
                    "select flag as f, x.seen as f, sum(amount) as total from t x group by flag, seen order by 2");

            assertThat(result.schema.names()).containsExactly("f", "f_2", "total");
            assertThat(result.packs.get(0).values(0)).containsExactly(true, seen, large.add(BigDecimal.ONE));
        }
    }

    @Test
    void whatNoTypeHoldsComesAsText() {
        rig.start();
        boolean duck = setup == Setup.DUCKDB;
        String tooWide = duck ? "cast('" + "1".repeat(39) + "' as hugeint)" : "1".repeat(39);

        Result result =
                rig.query("select cast('10:00:01' as time), null, " + tooWide + (duck ? ", [1, 2]" : ", '[1, 2]'"));

        assertThat(result.packs.get(0).values(0)).containsExactly("10:00:01", null, "1".repeat(39), "[1, 2]");
    }

    @Test
    void aLargeResultComesInPacksAndEndsWhenTheSinkThrows() {
        rig.start(SALES);
        rig.commit(sales(0));
        assertThat(rig.query("select a.id from sales a, sales b, sales c").packs)
                .hasSizeGreaterThan(1)
                .extracting(RowPack::size)
                .satisfies(sizes ->
                        assertThat(sizes.stream().mapToInt(size -> size).sum()).isEqualTo(125_000));

        String large = "select a.id from sales a, sales b, sales c, sales d";
        assertThatThrownBy(() -> rig.warehouse.query(large, new ResultSink() {
                    @Override
                    public void columns(Schema schema) {}

                    @Override
                    public void rows(RowPack rows) {
                        throw new ArithmeticException();
                    }
                }))
                .isInstanceOf(ArithmeticException.class);
    }

    @Test
    void aQueryChangesNothingAndReachesNoFile() throws IOException {
        rig.start(SALES);
        rig.commit(sales(0));
        Path secret = Files.writeString(folder.resolve("private.csv"), "a\n1\n");
        Path out = folder.resolve("out.csv");
        Path own = folder.resolve("warehouse.duckdb");

        for (String sql : List.of(
                "delete from sales",
                "drop table sales",
                "commit; delete from sales; select 1",
                "select 1; delete from sales",
                "with x as (select 1) delete from sales",
                "explain analyze delete from sales",
                "create temporary table x (a int)",
                "set @a = 1",
                "/*!set @a = */ (select 1), @b = 2",
                "select * from read_csv('" + secret + "')",
                "select * from '" + secret + "'",
                "select * from '" + own + "'",
                "select (select size from read_blob('" + own + "'))",
                "select * from query('select 1')",
                "select load_file('" + secret + "')",
                "select 1 into outfile '" + out + "'",
                "copy sales to '" + out + "'",
                "attach ':memory:' as other",
                "load json",
                "install httpfs",
                "set enable_external_access = true",
                "pragma enable_profiling",
                "export database '" + out + "'",
                "select * from glob('" + folder + "/*')",
                "select 1 into dumpfile '" + out + "'",
                "select /*!50000load_file('" + secret + "')*/",
                "load data infile '" + secret + "' into table sales",
                "")) {
            assertThatThrownBy(() -> rig.query(sql), sql)
                    .isExactlyInstanceOf(FreshetException.class)
                    .hasMessageStartingWith("the query failed: ");
        }

        assertThat(rig.rows("select count(*) from sales")).containsExactly("50");
        assertThat(out).doesNotExist();
    }

    @Test
    void aMistakeIsOneLineInTheDatabasesWords() {
        rig.start(SALES);

        assertThatThrownBy(() -> rig.query("select nothing from sales"))
                .hasMessageContaining("nothing")
                .hasMessageNotContaining("\n");
        assertThatThrownBy(() -> rig.query("select from from")).hasMessageContaining("syntax");
        assertThatThrownBy(() -> rig.query("select (select 1 union all select 2)"))
                .message()
                .containsIgnoringCase("more than");
    }
}
