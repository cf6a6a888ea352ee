package dev.freshet.records.pack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnTest {
    static Stream<List<Column>> pieces() {
        BigDecimal wide = new BigDecimal("123456789012345678901234567890.12");
        return Stream.of(
                List.of(column("bigint", 1L, 2L), column("bigint"), column("bigint", -3L)),
                List.of(column("text", "a", ""), column("text"), column("text", "Zoë", "b")),
                List.of(column("text", "a"), column("text", null, "b")),
                List.of(column("text", "a", "b", "c").select(new int[] {2, 0}), column("text", "d")),
                List.of(column("text", "a", "bb", null, "c").slice(1, 4), Column.nulls(Type.TEXT, 70)),
                List.of(
                        column("int", 1, null, 3).slice(1, 3),
                        column("int", 4, 5).select(new int[] {1, 1, 0})),
                List.of(column("text", "a", "b").slice(1, 2).repeatFirst(5).slice(2, 4), column("text", "c")),
                List.of(column("int", 1), Column.constant(Type.parse("int"), 7, 3)),
                List.of(column("decimal(38,2)", new BigDecimal("1.50")), column("decimal(38,2)", wide)));
    }

    @ParameterizedTest
    @MethodSource("pieces")
    void concatKeepsEveryValueInTurn(List<Column> pieces) {
        assertThat(values(Column.concat(pieces)))
                .isEqualTo(
                        pieces.stream().flatMap(piece -> values(piece).stream()).toList());
    }

    private static Column column(String type, Object... values) {
        ColumnBuilder builder = new ColumnBuilder(Type.parse(type), values.length);
        Arrays.stream(values).forEach(builder::append);
        return builder.build();
    }

    private static List<Object> values(Column column) {
        return IntStream.range(0, column.size()).mapToObj(column::get).toList();
    }
}
