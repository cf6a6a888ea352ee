package dev.freshet.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.type.Limits;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.services.soap.XmlNames;
import jakarta.xml.ws.Dispatch;
import jakarta.xml.ws.Service;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.Source;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.SchemaFactory;
import javax.xml.validation.Validator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Node;
import org.xml.sax.SAXException;

/** An open table as strangers see it: its WSDL, and rows in XML. */
class TypedRowsTest {
    private static final String NAME = "all/types +ü";
    private static final String PATH = "/tables/all%2Ftypes%20%2B%C3%BC";
    private static final TableSpec TABLE = Samples.openTable(
            NAME,
            "id: bigint not null",
            "unit price: decimal(6,2)",
            "1st: int",
            "größe: double",
            "名前: varchar(3)",
            "<a:b>: text",
            "_x0020_: boolean",
            "row: bytes",
            "😀: date",
            "at: timestamp",
            "{name}: instant");
    private static final String FULL_ROW = """
            <row>
              <id>
                7
              </id>
              <unit_x0020_price>12.5</unit_x0020_price>
              <_x0031_st>+1</_x0031_st>
              <größe>1.5E2</größe>
              <名前> a </名前>
              <_x003C_a_x003A_b_x003E_>a &amp; <![CDATA[<b>]]><!-- c --></_x003C_a_x003A_b_x003E_>
              <_x005F_x0020_>1</_x005F_x0020_>
              <row>AQ
                ID</row>
              <_xD83D__xDE00_>2026-02-03+01:00</_xD83D__xDE00_>
              <at>2026-02-03T09:00:00.25</at>
              <_x007B_name_x007D_>2026-02-03T09:00:00</_x007B_name_x007D_>
            </row>
            <row><id>8</id><at xsi:nil="true"/></row>
            """;

    private final MemoryWarehouse warehouse = new MemoryWarehouse(List.of(TABLE));
    private TableServices services;
    private PlainHttp http;

    @BeforeEach
    void start(@TempDir Path scratch) {
        services = TableServices.start(
                warehouse,
                Samples.warehouse(scratch, List.of(TABLE, Samples.SALES)),
                ServiceSettings.local(scratch, ZoneId.of("Europe/Athens"), null));
        http = new PlainHttp(services.address());
    }

    @AfterEach
    void stop() {
        services.close();
    }

    @Test
    void handWrittenRowsOfEveryTypeAreWrittenOnce() {
        PlainHttp.Reply first = append(FULL_ROW);
        PlainHttp.Reply again = append(FULL_ROW);

        assertThat(first.contentType()).startsWith("text/xml");
        assertThat(first.body()).contains("<rows>2</rows><repeated>false</repeated>");
        assertThat(again.body()).contains("<rows>0</rows><repeated>true</repeated>");
        assertThat(warehouse.rows(TABLE)).hasSize(2);
        assertThat(warehouse.rows(TABLE).get(0))
                .containsExactly(
                        7L,
                        new BigDecimal("12.50"),
                        1,
                        150.0,
                        " a ",
                        "a & <b>",
                        true,
                        new byte[] {1, 2, 3},
                        LocalDate.parse("2026-02-03"),
                        LocalDateTime.parse("2026-02-03T09:00:00.25"),
                        Instant.parse("2026-02-03T07:00:00Z"));
        assertThat(warehouse.rows(TABLE).get(1)).containsOnly(8L, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <id>x</id>                                            | row 2: column "id": "x" is not a number
            <id>1</id><unit_x0020_price>1.234</unit_x0020_price>  | row 2: column "unit price": 1.234
            <id>1</id><名前>abcd</名前>                            | too many for varchar(3)
            <at>2026-02-03T09:00:00</at>                          | row 2: column "id" needs a value
            <id xsi:nil="true"/>                                  | row 2: column "id" needs a value
            <id xsi:nil="true">1</id>                             | it is nil, yet has a value
            <id>1</id><id>2</id>                                  | row 2: column "id" is given twice
            <di>1</di>                                            | row 2: no column "di"; did you mean "id"?
            <id><b>1</b></id>                                     | "id" may hold only text
            <id>1</id></row><rows/><row>                          | "rows" has no place here
            <id>1</id></row></append><append><row>                | "append" has no place here
            <id>1                                                 | not well-formed
            """)
    void aMistakeIsAClearFaultAndWritesNoRow(String values, String reason) {
        PlainHttp.Reply reply = append("<row><id>1</id></row><row>" + values + "</row>");

        assertThat(reply.status()).isEqualTo(500);
        assertThat(reply.body())
                .contains("<faultcode>soap:Client</faultcode>", reason)
                .doesNotContain("Exception");
        assertThat(warehouse.rows(TABLE)).isEmpty();
    }

    @Test
    void aRequestThatIsCutShortAnywhereWritesNoRow() {
        String whole = PlainHttp.envelope(PlainHttp.append(NAME, "r1", "<row><id>1</id></row>"));
        for (int length = whole.length() - 1; length >= 0; length -= 5) {
            PlainHttp.Reply reply = http.post(PATH, whole.substring(0, length));
            assertThat(reply.contentType()).startsWith("text/xml");
            assertThat(reply.body()).as("cut at %d", length).contains("soap:Client");
        }
        assertThat(warehouse.rows(TABLE)).isEmpty();
    }

    @Test
    void aDamagedRequestWritesItsRowsOrIsTheClientsFault() {
        String troublemakers = "<>/&;'\"=:-.+e9 x\0";
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            StringBuilder request = new StringBuilder(PlainHttp.envelope(PlainHttp.append(NAME, "r" + seed, FULL_ROW)));
            request.setCharAt(
                    random.nextInt(request.length()), troublemakers.charAt(random.nextInt(troublemakers.length())));
            int rowsBefore = warehouse.rows(TABLE).size();

            PlainHttp.Reply reply = http.post(PATH, request.toString());

            int written = warehouse.rows(TABLE).size() - rowsBefore;
            assertThat(reply.body())
                    .as("seed %d", seed)
                    .containsPattern(written == 0 ? "soap:Client|<repeated>true" : "<rows>2</rows>");
        }
    }

    @Test
    void tooManyRowsOrBytesAreRefused() {
        assertThat(append("<row><id>1</id></row>".repeat(Limits.MAX_PACK_ROWS + 1))
                        .body())
                .contains("may hold 65536 rows");
        String element = XmlNames.escape("<a:b>");
        String longest = "<" + element + ">" + "x".repeat(Limits.MAX_ROW_BYTES) + "</" + element + ">";
        assertThat(append("<row><id>1</id>" + longest + "</row>").body()).contains("bytes for a row");
    }

    @Test
    void aTableThatIsNotOpenTakesNoRowsAndOffersNoAppend() {
        String request = PlainHttp.envelope(PlainHttp.append("sales", "r1", "<row><id>1</id></row>"));

        assertThat(http.post("/tables/sales", request).body()).contains("takes rows only from its pipeline");
        assertThat(http.get("/tables/sales?wsdl").body())
                .contains("name=\"note\"")
                .doesNotContain("append");
    }

    @Test
    void metroAcceptsEveryWsdlThatTheIndexLists() throws IOException {
        List<String> listed = http.get("/").body().lines().toList();
        List<ServiceName> names = List.of(
                ServiceName.WAREHOUSE,
                ServiceName.ofTable(NAME),
                ServiceName.ofTable("sales"),
                ServiceName.ofTable("freshet_rejects"));

        assertThat(listed).hasSameSizeAs(names);
        for (int i = 0; i < names.size(); i++) {
            Service service = Service.create(
                    URI.create(listed.get(i)).toURL(), names.get(i).service());
            assertThat(service.getPorts())
                    .toIterable()
                    .containsExactly(names.get(i).port());
        }
    }

    @Test
    void aClientMadeFromTheWsdlSendsWhatItsSchemaAllowsAndGetsWhatItPromises() throws Exception {
        ServiceName name = ServiceName.ofTable(NAME);
        Dispatch<Source> dispatch = Service.create(
                        URI.create(services.address() + PATH + "?wsdl").toURL(), name.service())
                .createDispatch(name.port(), Source.class, Service.Mode.PAYLOAD);
        Validator validator = validator(PATH);
        String request = PlainHttp.append(NAME, "r1", FULL_ROW);

        validator.validate(xml(request));
        validator.validate(dispatch.invoke(xml(request)));

        assertThat(warehouse.rows(TABLE)).hasSize(2);
        assertThatThrownBy(() -> validator.validate(xml(request.replace("12.5", "12.555"))))
                .isInstanceOf(SAXException.class);
        assertThatThrownBy(() -> dispatch.invoke(xml(request.replace("12.5", "x"))))
                .hasMessageContaining("\"x\" is not a number");
    }

    @Test
    void theWarehouseServiceAnswersARequestThatItsSchemaAllows() throws Exception {
        String query = "<query xmlns='urn:freshet:v1:warehouse'><sql>select 1</sql></query>";
        Validator validator = validator("/warehouse");
        validator.validate(xml(query));

        String reply = http.post("/warehouse", PlainHttp.envelope(query)).body();

        validator.validate(xml(reply.substring(reply.indexOf("<queryResponse"), reply.indexOf("</S:Body>"))));
        assertThat(reply).containsPattern("<result>[A-Za-z0-9+/=\\s]+</result>");
    }

    private Validator validator(String path) throws Exception {
        Node schema = DocumentBuilderFactory.newDefaultNSInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(http.get(path + "?wsdl").body().getBytes(UTF_8)))
                .getElementsByTagNameNS(XMLConstants.W3C_XML_SCHEMA_NS_URI, "schema")
                .item(0);
        return SchemaFactory.newDefaultInstance()
                .newSchema(new DOMSource(schema))
                .newValidator();
    }

    private PlainHttp.Reply append(String rows) {
        return http.post(PATH, PlainHttp.envelope(PlainHttp.append(NAME, "r1", rows)));
    }

    private static Source xml(String text) {
        return new StreamSource(new StringReader(text));
    }
}
