package dev.freshet.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.Resources;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.testing.TestCertificates;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.PartId;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdmissionTest {
    private static final TableSpec NOTES = Samples.openTable("notes", "note: text");
    private static final String PATH = "/tables/notes";
    private static final Secret TOKEN = new Secret("sesame");
    private static final String REQUEST = request("hello");

    @TempDir
    Path folder;

    private final MemoryWarehouse warehouse = new MemoryWarehouse(List.of(NOTES));
    private TableServices services;

    @AfterEach
    void stop() {
        services.close();
    }

    @Test
    void everyRequestNeedsTheToken() {
        PlainHttp http = start(null, TOKEN);

        assertThat(http.get(PATH + "?wsdl").status()).isEqualTo(401);
        assertThat(http.post(PATH, REQUEST).status()).isEqualTo(401);
        assertThat(http.post(PATH, REQUEST, "Authorization", "Bearer sesam").status())
                .isEqualTo(401);
        assertThat(warehouse.rows(NOTES)).isEmpty();
        assertThat(http.post(PATH, REQUEST, "Authorization", "bearer sesame").status())
                .isEqualTo(200);
    }

    @Test
    void withoutTheOwnersTokenOneCanOnlyReadWsdlsAndAppend() {
        ServiceSettings settings =
                new ServiceSettings(Addresses.loopback(0), folder, ZoneOffset.UTC, null, null, TOKEN);
        services = TableServices.start(warehouse, Samples.warehouse(folder, List.of(NOTES)), settings);
        PlainHttp http = new PlainHttp(services.address());
        ServicesClient stranger = new ServicesClient(services.address(), null, new Secret("guess"));
        ClaimRequest claim = Samples.load(folder, Samples.GROUP, List.of(NOTES)).claimRequest();

        assertThat(http.get(PATH + "?wsdl").status()).isEqualTo(200);
        assertThat(http.post(PATH, REQUEST).status()).isEqualTo(200);
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> stranger.claim(claim),
                () -> stranger.stage(new PartId("notes", "default", 1, 0, 0), partOf(1)),
                () -> stranger.commit(new Commit("default", "log", 0, 1, 1, 0), Map.of()),
                () -> stranger.query("select 1", new Collected()),
                () -> stranger.rejects(new Collected()))) {
            assertThatThrownBy(call).hasMessageContaining("is not open to other processes");
        }
        assertThat(new ServicesClient(services.address(), null, TOKEN)
                        .claim(claim)
                        .fence())
                .isEqualTo(1);
    }

    @Test
    void clientsThatShowNoTokenCannotKeepTheThreads() throws IOException {
        PlainHttp http = start(null, TOKEN);
        try (Resources open = new Resources()) {
            List<Socket> slow = new ArrayList<>();
            for (String start :
                    List.of("POST / HT", "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n")) {
                Socket socket = open.add(new Socket(
                        InetAddress.getLoopbackAddress(), services.address().getPort()));
                socket.setSoTimeout(60_000);
                socket.getOutputStream().write(start.getBytes(UTF_8));
                slow.add(socket);
            }
            assertThat(slow.get(0).getInputStream().readAllBytes()).isEmpty();
            assertThat(slow.get(1).getInputStream().readAllBytes())
                    .asString(UTF_8)
                    .startsWith("HTTP/1.1 401");
        }
        assertThat(http.post(PATH, REQUEST, "Authorization", "Bearer sesame").status())
                .isEqualTo(200);
    }

    @Test
    void callsShareAConnectionAndEachNeedsTheToken() throws IOException {
        try (Wiretap tap = new Wiretap(start(null, TOKEN).address())) {
            ServicesClient client = new ServicesClient(tap.address(), null, TOKEN);
            ClaimRequest claim =
                    Samples.load(folder, Samples.GROUP, List.of(NOTES)).claimRequest();
            for (int call = 1; call <= 5; call++) {
                assertThat(client.claim(claim).fence()).isEqualTo(call);
            }
            assertThatThrownBy(() -> new ServicesClient(tap.address(), null, null).claim(claim))
                    .hasMessageContaining("do not accept this token");
            assertThat(tap.connections()).isEqualTo(1);
        }
    }

    @Test
    void aWrongTokenIsFatalForALargePartToo() {
        ServicesClient client = new ServicesClient(start(null, TOKEN).address(), null, new Secret("guess"));

        assertThatThrownBy(() -> client.stage(new PartId("notes", "default", 1, 0, 0), partOf(1 << 20)))
                .hasMessageContaining("do not accept this token");
    }

    @Test
    void aTokenThatCannotBeSentIsRefusedWithoutBeingShown() {
        URI address = start(null, null).address();

        assertThatThrownBy(() -> new ServicesClient(address, null, new Secret("sesame\n")))
                .hasMessageContaining("printable ASCII")
                .hasMessageNotContaining("sesame");
    }

    @Test
    void aPageInABrowserGetsNowhere() throws IOException {
        PlainHttp http = start(null, null);

        assertThat(http.post(PATH, REQUEST, "Origin", "http://elsewhere.invalid")
                        .status())
                .isEqualTo(403);
        assertThat(http.post(PATH, REQUEST, "Content-Type", "text/plain").status())
                .isEqualTo(415);
        assertThat(getIndexAs("127.0.0.1.elsewhere.invalid")).startsWith("HTTP/1.1 403");
        assertThat(getIndexAs("a\"><b")).startsWith("HTTP/1.1 400");
        assertThat(getIndexAs("localhost:1")).startsWith("HTTP/1.1 200");
        assertThat(warehouse.rows(NOTES)).isEmpty();
    }

    @Test
    void entitiesAreNotExpanded() throws IOException {
        PlainHttp http = start(null, null);
        Path file = Files.writeString(folder.resolve("private.txt"), "private words");

        for (String definition : List.of("'private words'", "SYSTEM '" + file.toUri() + "'")) {
            PlainHttp.Reply reply = http.post(PATH, "<!DOCTYPE x [<!ENTITY e " + definition + ">]>" + request("&e;"));
            assertThat(reply.body()).contains("soap:Client").doesNotContain("private words");
        }
        assertThat(warehouse.rows(NOTES)).isEmpty();
    }

    @Test
    void aBodyOverTheLimitIsRefusedAndFreesItsMemory() {
        PlainHttp http = start(null, null);
        String tooLarge = request("x".repeat(PayloadReader.MAX_REQUEST_BYTES));

        for (int i = 0; i < 3; i++) {
            assertThat(http.post(PATH, tooLarge).body()).isEqualTo("a request may have 16 MiB; send several\n");
        }
        assertThat(http.post(PATH, REQUEST).status()).isEqualTo(200);
    }

    @Test
    void aWrongAddressOrOperationSaysWhatThereIs() {
        PlainHttp http = start(null, null);

        assertThat(http.post("/tables/notes2", REQUEST).status()).isEqualTo(404);
        assertThat(http.get(PATH).body()).contains(PATH + "?wsdl");
        assertThat(http.post(PATH, REQUEST.replace("append", "apend")).body()).contains("did you mean \"append\"?");
        assertThat(http.post("/warehouse", REQUEST).body())
                .contains("must be in the namespace urn:freshet:v1:warehouse");
        assertThat(http.post(PATH, REQUEST, "Content-Type", "multipart/related; boundary=x")
                        .body())
                .contains("not well-formed");
    }

    @Test
    void tlsServesOnlyAClientThatTrustsTheCertificate() {
        TestCertificates own = TestCertificates.create(folder);
        URI address = start(Tls.server(own.certificate(), own.key()), TOKEN).address();
        ClaimRequest claim = Samples.load(folder, Samples.GROUP, List.of(NOTES)).claimRequest();

        assertThat(new ServicesClient(address, Tls.client(own.certificate()), TOKEN)
                        .claim(claim)
                        .fence())
                .isEqualTo(1);
        assertThatThrownBy(() -> new ServicesClient(address, null, TOKEN).claim(claim))
                .hasMessageContaining("certificate that is not trusted");
    }

    @Test
    void aCertificateForAnotherHostIsNotTrusted() {
        TestCertificates other = TestCertificates.create(folder, "dns:elsewhere.invalid");
        URI address = start(Tls.server(other.certificate(), other.key()), null).address();

        assertThatThrownBy(() ->
                        new ServicesClient(address, Tls.client(other.certificate()), null).rejects(new Collected()))
                .hasMessageContaining("certificate that is not trusted");
    }

    private PendingPart partOf(int bytes) {
        return new PartBuffer(folder, new Semaphore(bytes)).keep(new byte[bytes], new PartCodec(NOTES));
    }

    private PlainHttp start(SSLContext tls, Secret token) {
        ServiceSettings settings = new ServiceSettings(Addresses.loopback(0), folder, ZoneOffset.UTC, tls, token);
        services = TableServices.start(warehouse, Samples.warehouse(folder, List.of(NOTES)), settings);
        return new PlainHttp(services.address());
    }

    /** Over a bare socket, since the JDK's clients will not send a Host of the caller's choice. */
    private String getIndexAs(String host) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), services.address().getPort())) {
            socket.getOutputStream()
                    .write(("GET / HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static String request(String note) {
        return PlainHttp.envelope(PlainHttp.append("notes", "r1", "<row><note>" + note + "</note></row>"));
    }
}
