package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.log.LogLimits;
import dev.freshet.adsa.log.StagingLog;
import dev.freshet.testing.ReleasedFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dimension under wrong times and wrong clocks, as the commands show it. */
class DimensionTimesTest {
    private static final String PIPELINE = """
            sources:
              customers: {key: [no], columns: {no: int, tier: text, city: text, changed: date}}
            steps:
              named: {from: customers, rename: {no: id}}
              active: {from: named, filter: tier <> 'none'}
              history: {from: active, dimension: {surrogate_key: sk, history: [tier]%s}}
            tables:
              dim: {from: history}
            """;
    private static final String HEADER = "no,tier,city,changed";

    @TempDir
    Path folder;

    @Test
    void aMistypedYearIsSupersededAndThenSourceAndDimensionAgree() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(PIPELINE.formatted(", time: changed"));
        site.run(
                        "load",
                        site.csv(
                                "customers",
                                HEADER,
                                "1,a,Ayr,2020-01-01",
                                "1,b,Ayr,2620-02-01",
                                "2,none,Ayr,2020-01-01"))
                .exitedWith(0);
        site.run(
                        "load",
                        site.csv(
                                "customers", HEADER, "1,b,Ayr,2020-02-01", "1,c,Ayr,2020-03-01", "1,c,Bath,2020-04-01"))
                .exitedWith(0);

        assertThat(site.rows("select sk, tier, city, valid_from, valid_to from dim where sk < 3 order by 1"))
                .containsExactly("1,a,Bath,2020-01-01,2020-02-01", "2,b,Bath,2020-02-01,2020-03-01");
        assertThat(site.rows("select tier, city, valid_from from dim where is_current"))
                .containsExactly("c,Bath,2020-03-01");
        assertThat(site.run("reconcile", site.csv("customers", HEADER, "1,c,Bath,2020-04-01", "2,none,Ayr,2020-01-01"))
                        .exitedWith(0)
                        .err())
                .contains("no differences");
    }

    @Test
    void reconcileNamesEachMemberWhoseChangeWasRejectedUntilALaterOneComes() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(PIPELINE.formatted(", time: changed"));
        site.run(
                        "load",
                        site.csv(
                                "customers",
                                HEADER,
                                "1,a,Ayr,2020-02-01",
                                "1,b,Ayr,2020-01-01",
                                "2,a,Ayr,",
                                "3,a,Ayr,2020-02-01"))
                .exitedWith(3);
        site.run("replay", "--discard");
        String export = site.csv(
                "customers", HEADER, "1,b,Ayr,2020-01-01", "2,a,Ayr,", "3,a,Bath,2020-01-01", "4,a,Ayr,2020-01-01");

        Invocation found = site.run("reconcile", export, "--format", "csv").exitedWith(1);
        assertThat(found.out().replace("\"", "").lines())
                .contains(
                        "dimension history,changed,{id:1},{tier:b},{tier:a}",
                        "dimension history,missing,{id:2},{id:2,tier:a,city:Ayr},",
                        "dimension history,changed,{id:3},{city:Bath},{city:Ayr}")
                .hasSize(5);
        assertThat(site.run("reconcile", export, "--repair").exitedWith(1).err())
                .contains("repaired 1 difference; --repair cannot mend 3 differences");

        site.run(
                "load",
                site.csv("customers", HEADER, "1,b,Ayr,2020-03-01", "2,a,Ayr,2020-03-01", "3,a,Bath,2020-03-01"));
        assertThat(site.run("reconcile").err()).contains("no differences");
    }

    @Test
    void anAdoptedVersionThatBeganAfterTheTimeInItsRowTakesAChangeBetweenTheTwo() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB)
                .pipeline(PIPELINE.formatted(", time: changed")
                        .replace("{from: history}", "{from: history, existing: adopt}"))
                .byHand("""
                        CREATE TABLE dim (sk BIGINT PRIMARY KEY, id INT, tier TEXT, city TEXT, changed DATE,
                                          valid_from DATE, valid_to DATE, is_current BOOLEAN);
                        INSERT INTO dim VALUES (1, 1, 'a', 'Ayr', '2020-01-01', '2020-03-01', NULL, true);
                        """);
        site.run("load", site.csv("customers", HEADER + ",_source_time", "1,b,Ayr,2020-02-01,2020-04-01T00:00:00Z"))
                .exitedWith(0);

        assertThat(site.rows("select tier, valid_from from dim order by sk"))
                .containsExactly("a,2020-03-01", "b,2020-04-01");
    }

    @Test
    void whatTheFirstReleaseLoadedIsReplayedAsItWasAndItsStaleMembersCanBeMended() throws Exception {
        List<String> members = Invocation.words(
                ReleasedFixture.unpack("members", "members", folder), "--data-dir", folder.resolve("data"));

        Invocation found =
                Invocation.of("reconcile", members, "--format", "csv").exitedWith(1);
        assertThat(found.out().replace("\"", "").lines().skip(1))
                .containsExactlyInAnyOrder(
                        "dimension history,changed,{id:2},{tier:c},{tier:b}",
                        "dimension history,missing,{id:3},{id:3,tier:a},",
                        "dimension history,extra,{id:4},,{id:4,tier:a}");

        Invocation.of("replay", members).exitedWith(0);
        Path again = Files.writeString(folder.resolve("again.csv"), """
                _op,id,tier,changed,_source_time
                insert,4,a,2020-01-01,2020-04-01T00:00:00Z
                delete,4,a,2020-01-01,2020-04-01T00:00:00Z
                """);
        Invocation.of("load", members, "customers=" + again).exitedWith(0);

        assertThat(Invocation.rows(members, "select sk, id, tier, valid_from, valid_to from dim order by sk"))
                .containsExactly(
                        "1,1,a,2020-01-01,2020-01-01",
                        "2,2,a,2020-01-01,2020-02-01",
                        "3,3,a,2020-01-01,2020-02-01",
                        "4,4,a,2020-01-01,2020-04-01",
                        "5,2,c,2020-02-01,",
                        "6,5,a,2020-02-01,",
                        "7,3,a,2020-03-01,");
        Invocation.of("reconcile", members).exitedWith(0);
    }

    @Test
    void aPipelinesOwnTestTakesNoPastTimeForTheFuture() throws Exception {
        new Site(folder, TestWarehouse.DUCKDB).pipeline(PIPELINE.formatted(", time: changed") + """
                tests:
                  a late change is rejected:
                    given: {customers: [{no: 1, tier: a, changed: 2020-02-01}, {no: 1, tier: b, changed: 2020-01-01}]}
                    expect: {dim: [{tier: a}]}
                    rejects: 1
                """);
        Invocation.of("test", folder.resolve("shop.yaml")).exitedWith(0);
    }

    @Test
    void changesAfterARunOnAFastClockEachOpenAVersionAlsoIfTheSourceSharedThatClock() throws Exception {
        Site site = new Site(folder, TestWarehouse.DUCKDB).pipeline(PIPELINE.formatted(""));
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        Instant fast = now.plus(Duration.ofHours(1));
        String header = "no,tier,_source_time";
        site.run("load", site.csv("customers", header, "2,a," + fast)).exitedWith(0);
        try (StagingLog log = StagingLog.open(folder.resolve(".freshet/shop/log"), LogLimits.DEFAULT, () -> fast)) {
            log.appendTick();
        }
        try (Serving service = new Serving("run", site.options(), "--listen", "0")) {
            List<String> tiers = List.of("a", "b", "c", "d", "e");
            for (int i = 0; i < tiers.size(); i++) {
                String rest = "," + tiers.get(i) + ",";
                String file =
                        site.csv("customers", header, "1" + rest, "2" + rest + (i == 0 ? fast : now.plusSeconds(i)));
                site.run("send", "--to", service.address("senders"), file).exitedWith(0);
            }
        }

        assertThat(
                        site.rows(
                                "select tier from dim where id = 1 and (is_current or valid_from < valid_to) order by valid_from"))
                .containsExactly("a", "b", "c", "d", "e");
        assertThat(site.rows(
                        "select tier, date_diff('second', valid_from, valid_to) from dim where id = 2 order by sk"))
                .containsExactly("a,0", "b,1", "c,1", "d,1", "e,");
    }
}
