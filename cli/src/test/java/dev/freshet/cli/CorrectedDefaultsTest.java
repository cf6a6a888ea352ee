package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testing.ReleasedFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data folders of the first release, most of them killed with log left to replay, under rules that were corrected since. */
class CorrectedDefaultsTest {
    private static final String ORDERS = "id,part,whole,budget,placed_at";

    @TempDir
    Path folder;

    private List<String> pipeline = List.of();
    private int files;

    @Test
    void theStartNamesTheStepsAndARebuildThatMakesTheTablesRight() throws IOException {
        unpack("defaults");

        String refusal = Invocation.of("run", pipeline, "--listen", "0").failedWith(2);
        assertThat(refusal).contains("step shared", "step daily", "step hourly").doesNotContain("step total");
        // A replay runs under the former defaults, and the next start is refused in the same words.
        Invocation.of("replay", pipeline, "--step", "checked").exitedWith(3);
        assertThat(load("clicks", "at").failedWith(2)).isEqualTo(refusal);

        String clicks = csv("at", "2026-02-03 09:00", "2026-02-03 09:30", "2026-02-03 11:00", "2026-02-03 09:40");
        List<String> command =
                List.of(refusal.split("\"", -1)[1].replace("FILE", clicks).split(" "));
        assertThat(command).startsWith("freshet", "rebuild");
        Invocation.of(command.subList(1, command.size())).exitedWith(0);

        changeOrder1AndClickLate(0);
        assertThat(rows("select shares from total")).containsExactly("400000.00");
        assertThat(rows("select window_start, n from daily"))
                .containsExactlyInAnyOrder("2026-02-02T23:00:00Z,2", "2026-02-03T23:00:00Z,1");
        assertThat(rows("select n from hourly order by window_start")).containsExactly("4", "1");
    }

    @Test
    void theSettingsThatTheStartNamesKeepTheFormerResults() throws IOException {
        unpack("defaults");
        assertThat(load("clicks", "at").failedWith(2))
                .contains(
                        "`lateness: 0s` in the window of step hourly",
                        "`timezone: UTC` in the window of step daily",
                        "`quotients: rounded` at the top");

        edit("size: 1h}", "size: 1h, lateness: 0s}");
        edit("size: 1d,", "size: 1d, timezone: UTC,");
        assertThat(load("clicks", "at").failedWith(2)).contains("step shared").doesNotContain("daily", "hourly");
        edit("name: defaults", "name: defaults\nquotients: rounded");

        changeOrder1AndClickLate(3);
        assertThat(rows("select shares from total")).containsExactly("399999.90");
        assertThat(rows("select window_start, n from daily"))
                .containsExactlyInAnyOrder("2026-02-02T00:00:00Z,1", "2026-02-03T00:00:00Z,2");
        assertThat(rows("select n from hourly order by window_start")).containsExactly("2", "1");
    }

    @Test
    void aQuotientThatReachesNoTotalGoesOnAndItsOldRowsCanBeRebuiltLater() throws IOException {
        unpack("shares");
        String shares = "select share from share where id <> 2 order by id";

        load("orders", ORDERS, "3,1,3,600000.00,").exitedWith(0);
        load("orders", ORDERS, "4,2,3,600000.00,").exitedWith(0);
        assertThat(rows(shares)).containsExactly("99999.90", "200000.00", "400000.00");

        Invocation.of("rebuild", pipeline, "share").exitedWith(0);
        assertThat(rows(shares)).containsExactly("100000.00", "200000.00", "400000.00");
    }

    @Test
    void aPipelineThatNoCorrectionTouchesGoesOnWithItsKeysInAnyOrder() throws IOException {
        unpack("untouched");
        edit("{with: prices, match: {shop: shop, item: item},", "{match: {item: item, shop: shop}, with: prices,");
        try (Serving service = new Serving("run", pipeline, "--listen", "127.0.0.1:0")) {
            edit("with: prices, kind: left", "kind: left, with: prices");
            assertThat(Invocation.of("apply", pipeline).exitedWith(0).out())
                    .contains("no source, step or table changes");
        }

        load("prices", "shop,item,price", "1,bolt,0.75").exitedWith(0);
        // The release had closed this day by idleness, and the replay must agree with the table on that.
        load("sales", "id,shop,item,amount,units,sold_at", "3,1,bolt,3.00,3,2026-02-03T13:00:00Z")
                .exitedWith(3);

        assertThat(rows("select dearest, listed from total")).containsExactly("1.000000,2.25");
        assertThat(rows("select n from daily")).containsExactly("1");
    }

    @Test
    void everyKindOfStepGoesOnAndStepsThatDifferInSpellingKeepTheirStates() throws IOException {
        unpack("spellings");

        load("prices", "shop,item,price,cost", "1,bolt,11,5").exitedWith(0);
        assertThat(folder.resolve("data/pipeline")).doesNotExist();
        edit("{kind: inner, match: {item: item, shop: shop},", "{match: {shop: shop, item: item},");
        edit("nulls: drop", "nulls: DROP");
        load("sales", "id,shop,item,units,returns,sold_at", "2,1,bolt,1,0,2026-02-03T10:00:00Z")
                .exitedWith(0);

        assertThat(rows("select r.total, c.total from revenue r, costs c")).containsExactly("44,20");
    }

    @Test
    void aStepThatWasWronglyMergedIsNoticedAndRebuilt() throws IOException {
        unpack("merged");
        String header = "a,b,\"a, b\"";

        assertThat(load("events", header, "2,2,x").failedWith(2)).contains("step one is new", "freshet apply");
        assertThat(Invocation.of("apply", pipeline).failedWith(2)).contains("freshet rebuild", "by_one events=FILE");
        Invocation.of("rebuild", pipeline, "by_one", "events=" + ReleasedFixture.file("merged/events.csv"))
                .exitedWith(0);
        load("events", header, "1,1,x").exitedWith(0);

        assertThat(rows("select * from by_one")).containsExactly("x,3");
        assertThat(rows("select * from by_two order by b")).containsExactly("1,1,2", "1,2,1");
    }

    /** Its share goes from a third to two thirds of 300,000. */
    private void changeOrder1AndClickLate(int exitCode) throws IOException {
        load("orders", ORDERS, "1,2,3,300000.00,2026-02-03T00:30:00+01:00").exitedWith(0);
        load("clicks", "at", "2026-02-03 09:50").exitedWith(exitCode);
    }

    private void unpack(String name) throws IOException {
        pipeline = Invocation.words(ReleasedFixture.unpack(name, name, folder), "--data-dir", folder.resolve("data"));
    }

    private void edit(String from, String to) throws IOException {
        Path file = folder.resolve("pipeline.yaml");
        assertThat(file).content().contains(from);
        Files.writeString(file, Files.readString(file).replace(from, to));
    }

    private Invocation load(String source, String... lines) throws IOException {
        return Invocation.of("load", pipeline, source + "=" + csv(lines));
    }

    private String csv(String... lines) throws IOException {
        return Files.write(folder.resolve(++files + ".csv"), List.of(lines)).toString();
    }

    private List<String> rows(String query) {
        return Invocation.rows(pipeline, query);
    }
}
