package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.WarehouseException.Kind.FATAL;
import static dev.freshet.warehouse.jdbc.Rig.GROUP;
import static dev.freshet.warehouse.jdbc.Rig.LOG;
import static dev.freshet.warehouse.jdbc.Rig.assertFails;
import static dev.freshet.warehouse.jdbc.Rig.keys;
import static dev.freshet.warehouse.jdbc.Rig.pack;
import static dev.freshet.warehouse.jdbc.Rig.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.WarehouseException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"DUCKDB", "MYSQL_LOAD", "MARIADB_INSERT"})
class PositionsTest extends RigTest {
    @Test
    void aRestartGoesOnFromTheLastCommitWhichARepetitionDoesNotDouble() throws Exception {
        assertThat(rig.start(SALES)).isEqualTo(new Claim(1, Claim.START, 0));
        Commit first = rig.next();
        rig.commit(sales(0));
        rig.warehouse.commit(first, List.of(sales(0)));
        Commit idle = rig.next();
        rig.commit();
        rig.stop();

        assertThat(rig.start(SALES)).isEqualTo(new Claim(2, 2, idle.stagedMicros()));
        assertThat(rig.rows("select count(*) from sales")).containsExactly("50");
    }

    @Test
    void restartedServicesCommitUnderTheFenceThatStands() throws Exception {
        rig.start(SALES);
        rig.stop();
        rig.warehouse = rig.open(rig.settings(rig.url(), "shop", SALES));

        rig.commit(sales(0));

        assertThat(rig.rows("select count(*) from sales")).containsExactly("50");
    }

    @Test
    void aSecondClaimFencesOffTheFirstButAnotherLogDoesNot() {
        rig.start(SALES);
        Warehouse second = rig.open(rig.settings(rig.url(), "shop", SALES));

        assertFails(
                FATAL,
                () -> second.claim(GROUP, "log-2", Long.MAX_VALUE),
                "another data folder",
                "DELETE FROM freshet_positions");
        rig.commit(sales(0));

        second.claim(GROUP, LOG, Long.MAX_VALUE);
        assertFails(FATAL, () -> rig.commit(sales(100)), "taken over by another staging area");
        assertThat(rig.rows("select count(*) from sales")).containsExactly("50");
    }

    @Test
    void anOlderCopyOfTheLogIsRefusedWithoutFencingOffTheCurrentOne() {
        rig.start(SALES);
        rig.commit(sales(0));
        Warehouse second = rig.open(rig.settings(rig.url(), "shop", SALES));

        assertFails(FATAL, () -> second.claim(GROUP, LOG, 0), "the data folder is an older copy");

        rig.commit(sales(100));
        assertThat(rig.rows("select count(*) from sales")).containsExactly("100");
    }

    @Test
    void aWarehouseRestoredFromABackupStopsTheCommit() {
        rig.start(SALES);
        rig.commit(sales(0));
        rig.commit(sales(100));

        rig.execute("UPDATE freshet_positions SET position = 1");
        assertFails(FATAL, () -> rig.commit(sales(200)), "at position 1", "restored", "restart");

        rig.execute("DROP TABLE freshet_positions");
        assertFails(FATAL, () -> rig.commit(sales(200)), "lost its position", "new data folder");
    }

    @Test
    void aPartThatCannotBeReadTakesBackThePositionAndTheRowsBeforeIt() {
        rig.start(SALES);
        Iterable<Part> broken = () -> Stream.iterate(0, n -> n + 1)
                .map(n -> n == 0 ? sales(0) : Optional.<Part>empty().orElseThrow(ArithmeticException::new))
                .iterator();

        assertThatThrownBy(() -> rig.warehouse.commit(rig.next(), broken)).isInstanceOf(ArithmeticException.class);

        assertThat(rig.rows("select count(*) from sales")).containsExactly("0");
        assertThat(rig.start(SALES).position()).isEqualTo(Claim.START);
    }

    @Test
    void aTableThatWasWipedOrDroppedIsAStopWhoseRemedyWorks() {
        rig.start(SALES);
        rig.commit(sales(0));

        rig.execute("DELETE FROM sales");
        assertFails(FATAL, () -> rig.start(SALES), "\"sales\" was emptied");
        rig.execute("DROP TABLE sales");
        String message = catchThrowableOfType(WarehouseException.class, () -> rig.start(SALES))
                .getMessage();
        assertThat(message).contains("\"sales\" was dropped");

        rig.execute(message.substring(message.indexOf("DELETE")));
        assertThat(rig.start(SALES).position()).isEqualTo(1);
    }

    @Test
    void aTableThatRanEmptyIsNotTakenForWiped() {
        rig.start(ITEMS);
        rig.commit(Part.ofInserts(ITEMS, pack(ITEMS).add(1, "a").build()));
        rig.commit(Part.ofDeletes(ITEMS, keys(ITEMS, 1)));

        assertThat(rig.start(ITEMS).position()).isEqualTo(2);
    }

    @Test
    void startingOverNeedsEmptyTables() {
        rig.start(SALES);
        rig.commit(sales(0));
        rig.execute("DELETE FROM freshet_positions WHERE pipeline = 'shop'");

        assertFails(FATAL, () -> rig.start(SALES), "holds rows that this pipeline did not write");

        rig.execute("DROP TABLE sales");
        assertThat(rig.start(SALES).position()).isEqualTo(Claim.START);
    }

    @Test
    void pipelinesShareADatabaseButNeitherTablesNorRejects() {
        rig.start(SALES);
        Warehouse other = rig.open(rig.settings(rig.url(), "it's\\other", ITEMS));
        Claim claim = other.claim(GROUP, "log-2", Long.MAX_VALUE);
        List<Reject> rejects = List.of(new Reject(1, "checked", 0, 5, "a.csv:2", "no good \ud800", "{\"id\":1}"));

        other.commit(
                new Commit(GROUP, "log-2", 0, 1, claim.fence(), 5),
                List.of(RejectsTable.part("it's\\other", "log-2", rejects)));
        rig.commit(RejectsTable.part("shop", LOG, rejects));
        rig.commit(RejectsTable.part("shop", LOG, rejects));

        assertThat(rig.rejects().lines())
                .singleElement()
                .asString()
                .endsWith("|shop|checked|a.csv:2|no good ?|{\"id\":1}|1|0|1970-01-01T00:00:00.000005Z|final");
        assertThat(rig.rows("select count(*) from freshet_rejects")).containsExactly("2");
        Warehouse third = rig.open(rig.settings(rig.url(), "third", SALES));
        assertFails(FATAL, () -> third.claim(GROUP, "log-3", Long.MAX_VALUE), "is written by pipeline \"shop\"");
    }

    @Test
    void aNewerFormatIsRefused() {
        rig.start(SALES);
        rig.execute("INSERT INTO freshet_format VALUES (2)");

        assertFails(FATAL, () -> rig.start(SALES), "format 2", "upgrade Freshet");
    }

    @Test
    void aRequestSweepsAwayItsNeighboursOfOverThirtyDays() {
        TableSpec open = with(ITEMS, TableSpec.Existing.REFUSE, TableSpec.OnRefusal.HALT, true);
        rig.start(open);
        String near = Digest.hex("r1").substring(0, 8);
        String insert = "INSERT INTO freshet_requests VALUES ('%s', '%s', now() - INTERVAL %s DAY)";
        rig.execute(
                insert.formatted("items", near + "a", 31),
                insert.formatted("items", near + "b", 29),
                insert.formatted("other", near + "c", 31));

        rig.warehouse.append("items", "r1", pack(open).add(1, "a").build());

        assertThat(rig.rows("select request_hash from freshet_requests"))
                .containsExactlyInAnyOrder(Digest.hex("r1"), near + "b", near + "c");
    }

    @Test
    void aClientsRequestIsAppliedOnceAndItsLastRowForAKeyWins() {
        TableSpec open = with(ITEMS, TableSpec.Existing.REFUSE, TableSpec.OnRefusal.HALT, true);
        rig.warehouse = rig.open(rig.settings(rig.url(), "shop", open, SALES));

        assertThat(rig.warehouse.append(
                        "items",
                        "r1",
                        pack(open).add(1, "a").add(2, "b").add(1, "c").build()))
                .isTrue();
        assertThat(rig.warehouse.append(
                        "items", "r1", pack(open).add(1, "again").build()))
                .isFalse();
        assertThatThrownBy(() -> rig.warehouse.append("sales", "r2", sales(0).inserts()))
                .hasMessageContaining("open: true");
        rig.start(open, SALES);
        rig.commit(Part.ofInserts(open, pack(open).add(2, "staged").build()));

        assertThat(rig.rows("select * from items order by id")).containsExactly("1|c", "2|staged");
    }
}
