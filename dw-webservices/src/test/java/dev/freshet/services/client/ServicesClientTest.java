package dev.freshet.services.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Reject;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.services.Collected;
import dev.freshet.services.Heard;
import dev.freshet.services.MemoryWarehouse;
import dev.freshet.services.Samples;
import dev.freshet.services.ServiceSettings;
import dev.freshet.services.TableServices;
import dev.freshet.services.Wiretap;
import dev.freshet.warehouse.RejectsTable;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.load.GroupLoader;
import dev.freshet.warehouse.load.LoadSettings;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client against the services, over a socket. */
class ServicesClientTest {
    private static final Secret TOKEN = new Secret("open sesame");

    @TempDir
    Path scratch;

    private final MemoryWarehouse warehouse = new MemoryWarehouse(Samples.TABLES);
    private final Heard heard = new Heard();
    private TableServices services;
    private WarehouseClient client;

    @BeforeEach
    void start() {
        services = start(ServiceSettings.local(scratch, ZoneOffset.UTC, TOKEN));
        client = new ServicesClient(services.address(), null, TOKEN);
    }

    @AfterEach
    void stop() {
        services.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rowsAndRejectsReachTheWarehouse(boolean withinTheProcess) {
        client = withinTheProcess ? services.client() : client;
        try (GroupLoader loader = open()) {
            loader.add("sales", Samples.sales(0, 70_000));
            loader.add("stock", Samples.pack(Samples.STOCK).add("nut", 3L).build());
            loader.reject(new Reject(1, "checked", 0, 5, "a.csv:2", "too small", "{}"));
            loader.complete(1, 5, true);
            heard.awaitLoaded(1);
        }
        assertThat(warehouse.rows(Samples.SALES)).isEqualTo(Samples.rows(Samples.sales(0, 70_000)));
        assertThat(warehouse.rows(Samples.STOCK)).containsExactly(List.of("nut", 3L));
        assertThat(warehouse.rows(RejectsTable.TABLE))
                .singleElement()
                .satisfies(row -> assertThat(row).contains("too small"));
        try (GroupLoader again = open()) {
            assertThat(again.position()).isEqualTo(1);
        }
    }

    @Test
    void aCallWithinTheProcessHaltsAtAnUnexpectedErrorAndEndsWithTheServices() {
        client = services.client();
        try (GroupLoader loader = open()) {
            Stream.generate(() -> new IllegalStateException("a bug")).limit(100).forEach(warehouse.failures::add);
            loader.add("sales", Samples.sales(0, 50));
            loader.complete(1, 5, true);
            Heard.until(() -> loader.status().state() == LoadStatus.State.HALTED);

            services.close();
            warehouse.failures.clear();
            Heard.until(() -> loader.status().state() == LoadStatus.State.OUTAGE);
        }
        assertThat(warehouse.rows(Samples.SALES)).isEmpty();
    }

    @Test
    void servicesThatRestartAreGivenTheirPartsAgain() {
        try (GroupLoader loader = open()) {
            Stream.generate(() -> new WarehouseException(WarehouseException.Kind.HALT, "no column note"))
                    .limit(100)
                    .forEach(warehouse.failures::add);
            loader.add("sales", Samples.sales(0, 50));
            loader.complete(1, 5, true);
            Heard.until(() -> loader.status().equals(new LoadStatus(LoadStatus.State.HALTED, "no column note")));

            services.close();
            warehouse.failures.clear();
            Heard.until(() -> loader.status().state() == LoadStatus.State.OUTAGE);
            assertThat(loader.status().error())
                    .startsWith("no answer from the table services at " + services.address());
            InetSocketAddress sameAddress =
                    Addresses.loopback(services.address().getPort());
            services = start(new ServiceSettings(sameAddress, scratch, ZoneOffset.UTC, null, TOKEN));

            heard.awaitLoaded(1);
        }
        assertThat(warehouse.rows(Samples.SALES)).hasSize(50);
    }

    @Test
    void partsAndResultsTravelAsAttachmentsOverConnectionsThatAreKept() throws IOException {
        try (Wiretap tap = new Wiretap(services.address())) {
            client = new ServicesClient(tap.address(), null, TOKEN);
            try (GroupLoader loader = open()) {
                for (long position = 1; position <= 20; position++) {
                    loader.add("sales", Samples.sales(position, 1));
                    loader.complete(position, 5, true);
                    heard.awaitLoaded(position);
                }
            }
            client.rejects(new Collected());

            assertThat(tap.requests.toString(ISO_8859_1))
                    .containsPattern("<part[^>]*><xop:Include")
                    .contains("sale 20");
            assertThat(tap.replies.toString(ISO_8859_1)).containsPattern("<result[^>]*><xop:Include");
            assertThat(tap.connections()).isLessThan(5);
        }
    }

    @Test
    void aResultLargerThanItsMemoryArrivesWhole() {
        warehouse.answer = sink -> {
            sink.columns(Samples.SALES.schema());
            for (int first = 0; first < 490_000; first += 70_000) {
                sink.rows(Samples.sales(first, 70_000));
            }
        };
        List<List<Object>> rows = Collected.query(client, "select 1");
        assertThat(rows.size()).isEqualTo(490_000);
        assertThat(rows.get(489_999)).containsExactly(489_999L, "sale 489999");
    }

    @Test
    void aMistakeInAQueryKeepsItsWordsAndItsFault() {
        warehouse.answer = sink -> {
            throw new FreshetException(Fault.USAGE, "no table <a&b> \0 \uFFFF 😀");
        };
        assertThatThrownBy(() -> Collected.query(client, "select"))
                .hasMessage("no table <a&b> \\u0000 ? 😀")
                .isInstanceOfSatisfying(
                        FreshetException.class, e -> assertThat(e.fault()).isEqualTo(Fault.USAGE));
    }

    @Test
    void anUnexpectedErrorShowsNothingOfItself() {
        warehouse.answer = sink -> {
            throw new IllegalStateException("password=hunter2");
        };
        assertThatThrownBy(() -> client.rejects(new Collected()))
                .hasMessage("the table services met an unexpected error; their log has it");
    }

    @Test
    void aWrongTokenIsFatal() {
        client = new ServicesClient(services.address(), null, new Secret("guess"));
        assertThatThrownBy(this::open)
                .hasMessageContaining("do not accept this token")
                .hasMessageNotContaining("guess");
    }

    @Test
    void aPortInUseIsOneClearLine() {
        InetSocketAddress taken = Addresses.loopback(services.address().getPort());
        assertThatThrownBy(() -> start(new ServiceSettings(taken, scratch, ZoneOffset.UTC, null, null)))
                .isInstanceOf(FreshetException.class)
                .hasMessageStartingWith("the table services cannot listen on " + Addresses.format(taken));
    }

    @Test
    void aCommandGivesUpOnServicesThatAreNotThere() {
        services.close();
        LoadSettings impatient = settings().givingUpAfter(Duration.ofMillis(20));
        assertThatThrownBy(() -> GroupLoader.open(client, impatient, heard, System::nanoTime))
                .hasMessageStartingWith("no answer from the table services");
    }

    private TableServices start(ServiceSettings settings) {
        return TableServices.start(warehouse, Samples.warehouse(scratch, Samples.TABLES), settings);
    }

    private LoadSettings settings() {
        return Samples.load(scratch, Samples.GROUP, Samples.TABLES);
    }

    private GroupLoader open() {
        return GroupLoader.open(client, settings(), heard, System::nanoTime);
    }
}
