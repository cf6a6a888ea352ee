package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a user is told of a row that the database refuses. */
class RefusalsTest {
    private static final String ITEMS = "CREATE TABLE items (id INT PRIMARY KEY, qty INT CHECK (qty > 0))";
    private static final String PIPELINE = """
            sources: {items: {key: [id], columns: {id: int, qty: int}}}
            steps: {odd: {from: items, filter: id % 2 = 1}}
            tables: {items: {from: odd, on_refusal: REFUSAL}}
            """;

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(TestWarehouse.class)
    void aRefusedRowHasItsFileAndLineAlsoIfAnEarlierLoadHasStagedIt(TestWarehouse warehouse) throws Exception {
        Site site = site(warehouse, "halt");
        Stream<String> lines = IntStream.range(0, 100).mapToObj(id -> id + "," + (id == 41 ? -1 : 1));
        String first =
                site.csv("items", Stream.concat(Stream.of("id,qty"), lines).toArray(String[]::new));
        assertThat(site.run("load", first).failedWith(1)).contains("{\"id\":41} from ", "1.csv:43: ");

        site.pipeline(PIPELINE.replace("REFUSAL", "reject"));
        assertThat(site.run("load", first).exitedWith(3).err()).contains("1 row", "earlier", "freshet rejects");
        site.run("load", first).exitedWith(0);

        String second = site.csv("items", "id,qty", "1,5", "3,6", "1,0");
        assertThat(site.run("load", second).exitedWith(3).err()).doesNotContain("earlier");
        assertThat(site.rows("select origin from freshet_rejects order by position"))
                .containsExactly(folder.resolve("1.csv") + ":43", folder.resolve("2.csv") + ":4");
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MARIADB"})
    void ofFilesThatShareACommitOnlyTheOneWithTheRowIsToldOfIt(TestWarehouse warehouse) throws Exception {
        Site site = site(warehouse, "reject");
        site.pipeline(PIPELINE.replace("REFUSAL", "reject") + "groups: {default: {every: 1s}}");
        try (Serving run = new Serving("run", site.options(), "--listen", "0")) {
            Invocation sent = site.run(
                    "send",
                    site.csv("items", "id,qty", "1,1"),
                    site.csv("items", "id,qty", "3,0"),
                    site.csv("items", "id,qty", "5,1"));

            assertThat(sent.exitedWith(3).out().lines().map(line -> line.substring(line.lastIndexOf('/') + 1)))
                    .containsExactly("1.csv: 1 row", "2.csv: 1 row, 1 rejected", "3.csv: 1 row");
        }
    }

    @Test
    void sendShowsWhyItsGroupIsHaltedAndGoesOnOnceThatIsMended() throws Exception {
        Site site = site(TestWarehouse.MARIADB, "halt").pipeline("""
                sources: {items: {key: [id], columns: {id: int, qty: int}}, notes: {columns: {n: int}}}
                tables: {items: {from: items}, notes: {from: notes}}
                security: {token: owner-0123456789abcdef, senders: {till: {token: till-0123456789abcdef, sources: [notes]}}}
                """);
        ByteArrayOutputStream owner = new ByteArrayOutputStream();
        ByteArrayOutputStream till = new ByteArrayOutputStream();
        try (Serving run = new Serving("run", site.options(), "--listen", "0")) {
            Future<Integer> first = send(site, Map.of(), site.csv("items", "id,qty", "7,0"), owner);
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(owner.toString(UTF_8))
                            .contains(
                                    "group \"default\" is halted",
                                    "{\"id\":7} from ",
                                    "1.csv:2",
                                    "on_refusal: reject"));
            Future<Integer> second =
                    send(site, Map.of("FRESHET_TOKEN", "till-0123456789abcdef"), site.csv("notes", "n", "1"), till);
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(till.toString(UTF_8)).contains("cannot load for now"));

            site.byHand("ALTER TABLE items MODIFY qty INT");

            assertThat(List.of(first.get(), second.get())).containsOnly(0);
            assertThat(till.toString(UTF_8)).doesNotContain("1.csv", "refuses");
        }
    }

    private static Future<Integer> send(Site site, Map<String, String> environment, String file, OutputStream output) {
        Terminal terminal = new Terminal(output, output, environment, false);
        String[] words = Invocation.words("send", site.options(), file).toArray(String[]::new);
        return CompletableFuture.supplyAsync(
                () -> Freshet.run(terminal, new StopSignal(), words), command -> new Thread(command).start());
    }

    private Site site(TestWarehouse warehouse, String onRefusal) throws Exception {
        return new Site(folder, warehouse)
                .pipeline(PIPELINE.replace("REFUSAL", onRefusal))
                .byHand(ITEMS);
    }
}
