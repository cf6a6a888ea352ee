package dev.freshet.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.connectors.agent.RecordingStaging;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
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
            ; {'id': 1                                                                    ; the message is not JSON
            ; [1]                                                                         ; the message is no JSON object that names a column of orders
            ; {'note': 'no key'}                                                          ; id: a value is required
            ; {'op': 'c', 'after': {'id': 1, 'unit_price': '+x4='}}                       ; unit_price: "+x4=" is not a number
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
            new MessageDecoder(source, ZoneOffset.UTC, Map.of())
                    .decode(new MessageDecoder.Message(null, row, 0, 0, 1, keyed))
                    .addTo(changes);
            assertThat(changes.build().unreadable())
                    .singleElement()
                    .asString()
                    .contains("note: ", "REPLICA IDENTITY FULL");
        }
    }

    @Test
    void theTombstoneAfterADeleteAddsNothingThoughAnotherPartitionCameBetween() {
        MessageDecoder decoder = new MessageDecoder(ORDERS, ZoneOffset.UTC, Map.of());
        decoder.decode(
                new MessageDecoder.Message(bytes("7"), bytes("{'op': 'd', 'before': {'id': 1}}"), 0, 0, 1, false));
        decoder.decode(new MessageDecoder.Message(bytes("8"), bytes("{'id': 2}"), 0, 1, 1, false));
        assertThat(decoder.decode(new MessageDecoder.Message(bytes("7"), null, 0, 0, 2, false))
                        .keyHashes())
                .isEmpty();
    }

    @Test
    void damagedMessagesAreRejectedOrRead() {
        byte[] sound =
                bytes("{'schema': $, 'payload': {'op': 'c', 'after': {'id': 1, 'unit_price': '+x4=', 'at': 1000000}}}");
        Random random = new Random(6);
        for (int trial = 0; trial < 2_000; trial++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            assertThat(decode(null, damaged)).hasSize(1);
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
        new MessageDecoder(source, ZoneOffset.UTC, units)
                .decode(new MessageDecoder.Message(key, value, 0, 0, 1, false))
                .addTo(changes);
        RecordingStaging staging = new RecordingStaging();
        staging.apply(changes.build());
        return Stream.concat(staging.history("orders").stream(), staging.rejects().stream())
                .toList();
    }

    private static byte[] bytes(String json) {
        return json == null
                ? null
                : json.replace("$", SCHEMA).replace('\'', '"').getBytes(UTF_8);
    }
}
