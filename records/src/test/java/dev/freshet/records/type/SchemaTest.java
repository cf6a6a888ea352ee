package dev.freshet.records.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest {
    private static final Schema SCHEMA =
            Schema.parse("id: BIGINT  Not Null", "a:b: decimal( 12 , 2 )", "é: varchar(5)", "at: instant");

    @Test
    void declarationsAreReadLooselyAndWrittenInOneWay() {
        assertThat(SCHEMA).hasToString("(id bigint not null, a:b decimal(12,2), é varchar(5), at instant)");
        assertThat(Schema.read(new ByteReader(encoded()))).isEqualTo(SCHEMA);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bigimt        | did you mean "bigint"?
            decimal       | needs its digits
            decimal(39,2) | 1 to 38 digits
            decimal(2,3)  | no more places than digits
            varchar       | or use text
            varchar(0)    | a varchar has 1 to
            int(11)       | int takes no size
            decimal(1,    | no type
            """)
    void aWrongTypeSaysWhatToWrite(String type, String advice) {
        assertThatThrownBy(() -> Type.parse(type))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(advice);
    }

    @Test
    void columnsAreFoundByNameAndNeverShareOne() {
        assertThat(SCHEMA.select(List.of("at", "id")).names()).containsExactly("at", "id");
        assertThatThrownBy(() -> SCHEMA.indexOf("ib")).hasMessageContaining("did you mean \"id\"?");
        assertThatThrownBy(() -> Schema.parse("a: int", "a: text")).hasMessageContaining("two columns are named");
    }

    @Test
    void damagedBytesAreRefusedOrReadAsAnotherSchema() {
        int refused = 0;
        for (int seed = 0; seed < 5_000; seed++) {
            Random random = new Random(seed);
            byte[] bytes = encoded();
            bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
            try {
                ByteWriter again = new ByteWriter();
                Schema schema = Schema.read(new ByteReader(bytes, 0, bytes.length - random.nextInt(2)));
                schema.write(again);
                assertThat(Schema.read(new ByteReader(again.toByteArray())))
                        .as("seed %d", seed)
                        .isEqualTo(schema);
            } catch (DamagedBytesException e) {
                assertThat(e.getMessage()).as("seed %d", seed).hasLineCount(1);
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(4_000);
    }

    private static byte[] encoded() {
        ByteWriter out = new ByteWriter();
        SCHEMA.write(out);
        return out.toByteArray();
    }
}
