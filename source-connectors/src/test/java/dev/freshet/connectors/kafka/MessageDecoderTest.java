package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageDecoderTest {
    private static final SourceSpec ORDERS = new SourceSpec(
            "orders",
            Schema.parse("id: int not null", "unit_price: decimal(9,2)", "day: date", "at: timestamp", "note: text"),
            List.of("id"));
    private static final String SCHEMA = """
            {'type': 'struct', 'fields': [{'field': 'after', 'type': 'struct', 'fields': [
              {'field': 'unit_price', 'name': 'org.apache.kafka.connect.data.Decimal', 'parameters': {'scale': '2'}},
              {'field': 'day', 'name': 'io.debezium.time.Date'},
              {'field': 'at', 'name': 'io.debezium.time.MicroTimestamp'}]}]}""";

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            ; {'id': 1, 'UnitPrice': 12.50, 'note': {'a': [1]}, 'op': 'x'}                ; 1|12.50|NULL|NULL|{"a": [1]}
            ; {'id': 1, '_op': 'delete', 'at': '2026-02-03T09:00'}                        ; -1|NULL|NULL|2026-02-03T09:00:00|NULL
            ; {'op': 'r', 'after': {'id': 1, 'day': 20487, 'at': -86400000000}}           ; 1|NULL|2026-02-03|1969-12-31T00:00:00|NULL
            ; {'id': 1, 'at': 1000000}                                                    ; 1|NULL|NULL|1970-01-01T00:00:01|NULL
            ; {'op': 'u', 'before': null, 'after': {'id': 1, 'at': 1770109200000001}}     ; 1|NULL|NULL|2026-02-03T09:00:00.000001|NULL
            ; {'op': 'd', 'before': {'id': 1, 'at': 5}, 'after': null}                    ; -1|NULL|NULL|NULL|NULL
            ; {'schema': $, 'payload': {'op': 'c', 'after': {'id': 1, 'unit_price': '+x4=', 'day': -1, 'at': 1000000}}} ; 1|-12.50|1969-12-31|1970-01-01T00:00:01|NULL
            {'schema': {}, 'payload': {'id': 7}} ;                                        ; -7|NULL|NULL|NULL|NULL
            7 ;                                                                           ; -7|NULL|NULL|NULL|NULL
            ;                                                                             ; a delete needs the message's key
            ; {'id': 1                                                                    ; the row is not valid JSON: at its end, expected a comma or }
            ; [1]                                                                         ; the message is not a whole array of JSON objects
            ; {'note': 'no key'}                                                          ; id: a value is required
            "7" ;                                                                         ; -7|NULL|NULL|NULL|NULL
            ; {'id': 1, '__deleted': true}                                                ; -1|NULL|NULL|NULL|NULL
            ; {'payload': {'id': 1, 'day': 1}}                                            ; 1|NULL|1970-01-02|NULL|NULL
            ; {'op': 'c', 'after': {'id': 1, 'unit': {'price': '1.50'}}}                  ; 1|1.50|NULL|NULL|NULL
            ; {'schema': {'fields': [{'field': 'unit', 'fields': [{'field': 'price', 'name': 'a.Decimal', 'parameters': {'scale': '2'}}]}]}, 'payload': {'id': 1, 'unit': {'price': '+x4='}}} ; 1|-12.50|NULL|NULL|NULL
            ; {'schema': {'fields': [{'field': 'unit_price', 'name': 'a.VariableScaleDecimal'}]}, 'payload': {'id': 1, 'unit_price': {'scale': 1, 'value': 'DA=='}}} ; 1|1.20|NULL|NULL|NULL
            ; {'schema': {'fields': [{'field': 'at', 'name': 'a.NanoTimestamp'}]}, 'payload': {'id': 1, 'at': 1770109200000001999}} ; 1|NULL|NULL|2026-02-03T09:00:00.000001|NULL
            """)
    void aMessageBecomesAChangeOrAReject(String key, String value, String expected) {
        assertThat(decode(bytes(key), bytes(value))).containsExactly(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {'id': 1, 'doc': {'a': [1.50, null]}}              ; 1|NULL|{"a":[1.50,null]}
            {'id': 1, 'doc': '12'}                             ; 1|NULL|"12"
            {'op': 'c', 'after': {'id': 1, 'doc': '[1, 2]'}}   ; 1|NULL|[1,2]
            {'id': 1, '_op': 'delete', 'version': 3}           ; -1|3|NULL
            {'op': 'd', 'before': {'id': 1, 'version': 0}}     ; -1|NULL|NULL
            """)
    void jsonStaysJsonAndAPlainDeleteKeepsItsVersion(String value, String expected) {
        SourceSpec versioned = new SourceSpec(
                "orders", Schema.parse("id: int", "version: int", "doc: json"), List.of("id"), Optional.of("version"));

        assertThat(decode(versioned, null, bytes(value), Map.of())).containsExactly(expected);
    }

    @Test
    void theUnitOfATimeIsTheSchemasOrTheSettingsAndNeverAGuess() {
        String envelope = "{'op': 'c', 'after': {'id': 1, 'at': 86400000000}}";
        Map<String, ChronoUnit> millis = Map.of("at", ChronoUnit.MILLIS);

        assertThat(decode(null, bytes(envelope), millis)).containsExactly("1|NULL|NULL|1972-09-27T00:00:00|NULL");
        assertThat(decode(null, bytes("{'schema': $, 'payload': " + envelope + "}"), millis))
                .containsExactly("1|NULL|NULL|1970-01-02T00:00:00|NULL");
        assertThatThrownBy(() -> decode(null, bytes(envelope), Map.of()))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining("time_units: {at: millis}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {'id': 1}               ; 2   ; -1 2
            {'id': 2, 'note': 'a'}  ; 2   ; 2
            {'id': null}            ; 2   ; 2
            {'note': 'a'}           ; 2   ; 2
            {'id': 'x'}             ; 2   ; 2
            {'id': 1}               ; 'x' ; -1 id:
            """)
    void anUpdateDeletesTheKeyBeforeIfThatIsAnother(String before, String id, String expected) {
        assertThat(decode(null, bytes("{'op': 'u', 'before': " + before + ", 'after': {'id': " + id + "}}")))
                .map(change -> change.split("[| ]", -1)[0])
                .containsExactly(expected.split(" "));
    }

    @Test
    void aLeftOutValueThatIsNotStoredUnderTheRowsKeyIsRejected() {
        byte[] row = bytes("{'id': 1, 'note': '__debezium_unavailable_value'}");
        for (boolean keyed : List.of(true, false)) {
            ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", ORDERS.schema());
            SourceSpec source = keyed ? ORDERS : new SourceSpec("orders", ORDERS.schema(), List.of());
            add(decoder(source, FileFormat.DETECTED), new MessageDecoder.Message(null, row, 0, 0, 1, keyed), changes);
            assertThat(changes.build().unreadable())
                    .singleElement()
                    .asString()
                    .contains("note: ", "REPLICA IDENTITY FULL");
        }
    }

    @Test
    void theTombstoneAfterADeleteAddsNothingThoughAnotherPartitionCameBetween() {
        MessageDecoder decoder = decoder(ORDERS, FileFormat.DETECTED);
        ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", ORDERS.schema());
        byte[] delete = bytes("{'op': 'd', 'before': {'id': 1}}");
        add(decoder, new MessageDecoder.Message(bytes("7"), delete, 0, 0, 1, false), changes);
        add(decoder, new MessageDecoder.Message(bytes("8"), bytes("{'id': 2}"), 0, 1, 1, false), changes);
        add(decoder, new MessageDecoder.Message(bytes("7"), null, 0, 0, 2, false), changes);
        assertThat(changes.size()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id': 1, 'customer': {'Name': 'Ann', 'age': NaN}, 'ID': 2}",
                "{'id': 1, 'doc': 'text', 'price': '1.234,5', 'day': '03/04/2026'}",
                "{'id': 1, 'doc': {'a': [1.0]}, 'price': NaN, 'day': '2026-02-03T00:00:00+01:00'}",
                "{'id': 1, 'at': '2026-02-03T09:00:00.123456789Z', 'price': 'n/a', 'photo': '0x1F'}",
                "{'id': 1, 'at': '2026-02-03 09:00:00 Europe/Paris', 'photo': '00112233445566ff', 'day': 20487}",
                "{'id': 1, 'at': 1770109200250, '_source_time': 1770109200, '_op': 'U', 'photo': 'YWJj'}",
                "{'id': 1, '_op': 'D', 'price': 'x', 'customer_name': 'Ann'}",
                "{'payload': {'size': 3}}{'id': 2, 'payload': {'size': 3}}",
                " [{'id': 1},\n {'id': 'x'}, {'id': 2, 'doc': [{}, {}]}, {'id': 3,}] ",
                "{'id': 1}{'id': 2}\n{'id': 3}"
            })
    void aMessageGivesWhatTheSameJsonGivesInAFile(String json) {
        SourceSettings source =
                Pipeline.parse(Path.of("shop.yaml"), """
                name: shop
                tables: {orders: {from: orders}}
                sources:
                  orders:
                    key: [id]
                    columns: {id: int, customer_name: text, doc: json, price: "decimal(9,2)", day: date, at: instant,
                              photo: bytes, payload_size: int}
                    format: {nulls: [NaN, n/a], decimal_mark: ",", date_order: dmy,
                             time_units: {at: millis, day: days, _source_time: seconds}}
                """, Map.of()).sources().get(0);
        ChangesBuilder builder =
                new ChangesBuilder("orders", "orders-0", source.spec().schema());
        add(
                decoder(source.spec(), source.format()),
                new MessageDecoder.Message(null, bytes(json), -1, 0, 1, false),
                builder);
        Changes ofMessage = builder.build();

        try (ChangeReader file = ChangeReader.open(
                "orders.json", bytes(json + "\n"), ReadSettings.of(source.spec(), source.format(), ZoneOffset.UTC))) {
            Changes ofFile = file.next();
            assertThat(ofMessage.rows().size()).isPositive();
            assertThat(shown(ofMessage)).isEqualTo(shown(ofFile));
            assertThat(ofMessage.op(0)).isEqualTo(ofFile.op(0));
            assertThat(ofMessage.notes().column(Changes.SOURCE_TIME).get(0))
                    .isEqualTo(ofFile.notes().column(Changes.SOURCE_TIME).get(0));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            {'op': 'c', 'after': {'id': 1}, 'source': {'ts_ms': 1001 , 'a': 2}, 'ts_ms': 2002} ; 1001000
            {'op': 'c', 'after': {'id': 1}, 'source': {'ts_ms': 0}, 'ts_ms':2002}              ; 2002000
            {'op': 'c', 'after': {'id': 1}}                                                    ; 3000
            {'id': 1, '_source_time': '1970-01-01T00:00:04Z'}                                  ; 4000000
            """)
    void theSourceTimeIsTheClosestThatTheMessageHas(String value, long micros) {
        ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", ORDERS.schema());

        add(
                decoder(ORDERS, FileFormat.DETECTED),
                new MessageDecoder.Message(null, bytes(value), 3, 0, 1, false),
                changes);

        assertThat(changes.build().notes().column(Changes.SOURCE_TIME).getLong(0))
                .isEqualTo(micros);
    }

    @Test
    void aSchemaThatComesAgainStillCountsWhateverFollowsIt() {
        String wrapped = "{'schema': $, 'payload': {'id': %d, 'unit_price': '+x4='}}";
        Stream<String> values = Stream.of(
                wrapped.formatted(1),
                wrapped.formatted(2),
                wrapped.formatted(3) + wrapped.formatted(4),
                "{'schema': $, 'payload': {'id': 5}, 'id': 6}");

        assertThat(decodeAll(ORDERS, values))
                .map(row -> row.replace("|NULL", ""))
                .containsExactly("1|-12.50", "2|-12.50", "3|-12.50", "4|-12.50", "6");
    }

    @Test
    void digitsAreNoNumberInAColumnThatComesAsBase64() {
        List<String> changes = decodeAll(
                ORDERS,
                Stream.of("+x4=", "1234", "+123", "1E01", "12.5", "1234")
                        .map(price -> "{'op': 'c', 'after': {'id': 1, 'unit_price': '" + price + "'}}"));

        assertThat(changes).hasSize(6).startsWith("1|12.50|NULL|NULL|NULL", "1|1234.00|NULL|NULL|NULL");
        assertThat(changes.subList(2, 6)).allMatch(reason -> reason.contains("decimal.handling.mode=string"));
    }

    @Test
    void aTruncateOfOneOfSeveralTablesIsRejected() {
        String envelope = "{'op': '%s', 'after': {'id': 1}, 'source': {'table': '%s'}}";

        assertThat(decodeAll(ORDERS, Stream.of(envelope.formatted("c", "east"), envelope.formatted("t", "west"))))
                .last()
                .asString()
                .contains("other tables");
    }

    @Test
    void aPlaceholderKeepsJsonAndTheMembersOfAnHstore() {
        SourceSpec source = new SourceSpec(
                "orders", Schema.parse("id: int", "doc: json", "tags_color: text", "note: text"), List.of("id"));
        ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", source.schema());
        byte[] row = bytes("{'id': 1, 'doc': '#', 'tags': {'#': '#'}}".replace("#", UnavailableValue.TEXT));

        add(decoder(source, FileFormat.DETECTED), new MessageDecoder.Message(null, row, 0, 0, 1, false), changes);

        assertThat(changes.build().unchanged().columns(0).stream()).containsExactly(1, 2);
    }

    @Test
    void damagedMessagesAreRejectedOrRead() {
        byte[] sound =
                bytes("{'schema': $, 'payload': {'op': 'c', 'after': {'id': 1, 'unit_price': '+x4=', 'at': 1000000}}}");
        Random random = new Random(6);
        for (int trial = 0; trial < 2_000; trial++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            assertThat(decode(null, damaged)).isNotEmpty();
        }
    }

    private static List<String> decode(byte[] key, byte[] value) {
        return decode(key, value, Map.of("at", ChronoUnit.MICROS));
    }

    private static List<String> decode(byte[] key, byte[] value, Map<String, ChronoUnit> units) {
        return decode(ORDERS, key, value, units);
    }

    private static List<String> decode(SourceSpec source, byte[] key, byte[] value, Map<String, ChronoUnit> units) {
        ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", source.schema());
        add(
                decoder(source, FileFormat.DETECTED.withTimeUnits(units)),
                new MessageDecoder.Message(key, value, 0, 0, 1, false),
                changes);
        return shown(changes.build());
    }

    private static List<String> decodeAll(SourceSpec source, Stream<String> values) {
        MessageDecoder decoder = decoder(source, FileFormat.DETECTED);
        ChangesBuilder changes = new ChangesBuilder("orders", "orders-0", source.schema());
        values.forEach(value -> add(decoder, new MessageDecoder.Message(null, bytes(value), 0, 0, 1, false), changes));
        return shown(changes.build());
    }

    private static MessageDecoder decoder(SourceSpec source, FileFormat format) {
        return new MessageDecoder(source, format, ZoneOffset.UTC);
    }

    private static void add(MessageDecoder decoder, MessageDecoder.Message message, ChangesBuilder changes) {
        try {
            decoder.decode(message, event -> event.addTo(decoder.target(changes)));
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static List<String> shown(Changes changes) {
        RecordingStaging staging = new RecordingStaging();
        staging.apply(changes);
        return Stream.concat(staging.history("orders").stream(), staging.rejects().stream())
                .toList();
    }

    private static byte[] bytes(String json) {
        return json == null
                ? null
                : json.replace("$", SCHEMA).replace('\'', '"').getBytes(UTF_8);
    }
}
