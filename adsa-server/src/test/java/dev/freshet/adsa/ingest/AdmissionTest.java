package dev.freshet.adsa.ingest;

import static dev.freshet.adsa.ingest.IngestRig.CUSTOMERS;
import static dev.freshet.adsa.ingest.IngestRig.SALES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.freshet.records.FreshetException;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.testing.TestCertificates;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which senders and which blocks are let into the log. */
class AdmissionTest {
    private static TestCertificates ours;
    private static TestCertificates anotherHosts;

    @TempDir
    Path folder;

    private IngestRig area;

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) {
        ours = TestCertificates.create(directory);
        anotherHosts = TestCertificates.create(directory, "dns:elsewhere.invalid");
    }

    @BeforeEach
    void create() {
        area = new IngestRig(folder.resolve("log"));
    }

    @AfterEach
    void stop() {
        area.close();
    }

    @Test
    void rowsOfAnUnknownSourceWaitInTheSpoolUntilThePipelineHasIt() throws Exception {
        area.start();
        assertRefused(client("till"), "sale", SALES, "no source \"sale\"; did you mean \"sales\"?", 7, "tea");
        area.close();
        area.sources = List.of(new SourceSpec("sale", SALES, List.of()));
        area.start();
        client("till").open().close();
        assertThat(area.load(1)).containsExactly(7L);
    }

    @Test
    void aColumnThatWouldBeLostOrMustBeThereIsRefused() {
        area.start();
        assertRefused(client("a"), "sales", Schema.parse("id: int", "noet: text"), "did you mean \"note\"?", 1, "");
        assertRefused(client("b"), "sales", Schema.parse("note: text"), "needs column \"id\"", "");
    }

    @Test
    void closeReportsARefusalThatNoOtherCallDid() {
        FlowRegulator regulator = clientOfStarted("till").open();
        regulator.source("nowhere", SALES).insert(1, "");
        assertThatThrownBy(regulator::close).hasMessageContaining("no source \"nowhere\"");
    }

    @Test
    void otherDifferencesAreLeftToTheEngine() throws Exception {
        try (FlowRegulator regulator = clientOfStarted("till").open()) {
            regulator.source("sales", Schema.parse("id: int")).insert(1);
            regulator.source("customers", Schema.parse("id: int", "name: text")).insert(2, "too long a name");
        }
        assertThat(area.load(2)).containsExactly(1L, 2L);
    }

    @Test
    void aTokenOpensItsOwnSourcesAndNoOthers() throws Exception {
        IngestSecurity.Token token = new IngestSecurity.Token(new Secret("sesame"), Set.of("sales"));
        area.security = new IngestSecurity(serving(ours), List.of(token));
        area.start();
        assertRefused(secure("a"), "sales", SALES, "it gave no token", 1, "");
        assertRefused(secure("b").token("sesame!"), "sales", SALES, "its token is not known", 1, "");
        assertRefused(secure("c").token("sesame"), "customers", CUSTOMERS, "may not write \"customers\"", "Zoë", 1);
        try (FlowRegulator regulator = secure("d").token("sesame").open()) {
            regulator.source("sales", SALES).insert(7, "x".repeat(1 << 20));
        }
        assertThat(area.load(1)).containsExactly(7L);
    }

    @Test
    void aCertificateThatIsNotTrustedOrIsAnotherHostsIsRefused() {
        area.security = new IngestSecurity(serving(anotherHosts), List.of());
        area.start();
        assertRefused(secure("a"), "sales", SALES, "is not trusted", 1, "");
        assertRefused(client("b").tls(anotherHosts.certificate()), "sales", SALES, "is not trusted", 1, "");
    }

    @Test
    void tlsOnJustOneSideIsNamedAsTheCause() {
        area.start();
        assertUnreachable(new Endpoint(area.address, Tls.client(ours.certificate()), null));
        area.close();
        area.security = new IngestSecurity(serving(ours), List.of());
        area.start();
        assertUnreachable(Endpoint.plain(area.address));
    }

    private static void assertUnreachable(Endpoint endpoint) {
        // On a slow machine the patience may run out before the first try has ended.
        await().atMost(IngestRig.PATIENCE)
                .untilAsserted(
                        () -> assertThatThrownBy(() -> DirectSender.connect(endpoint, "a.csv", Duration.ofMillis(300)))
                                .hasMessageContainingAll("cannot reach", "TLS"));
    }

    private void assertRefused(FlowRegulator.Builder client, String source, Schema schema, String why, Object... row) {
        try (FlowRegulator regulator = client.open()) {
            assertThatThrownBy(() -> {
                        regulator.source(source, schema).insert(row);
                        regulator.awaitLoaded();
                    })
                    .isInstanceOf(FreshetException.class)
                    .hasMessageContaining(why)
                    .hasMessageNotContaining("sesame");
        }
        assertThat(area.log.lastPosition()).isZero();
    }

    private static SSLContext serving(TestCertificates certificates) {
        return Tls.server(certificates.certificate(), certificates.key());
    }

    private FlowRegulator.Builder clientOfStarted(String sender) {
        area.start();
        return client(sender);
    }

    private FlowRegulator.Builder secure(String sender) {
        return client(sender).tls(ours.certificate());
    }

    private FlowRegulator.Builder client(String sender) {
        return FlowRegulator.builder(sender, folder.resolve(sender)).to(area.address);
    }
}
