package dev.freshet.warehouse.jdbc.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexOrderTest {
    @Test
    void numbersOfAnyRangeAreSorted() {
        assertThat(sorted("bigint", 7L, -3L, 5L, 6L)).containsExactly(-3L, 5L, 6L, 7L);
        assertThat(sorted("bigint", Long.MAX_VALUE, 0L, Long.MIN_VALUE))
                .containsExactly(Long.MIN_VALUE, 0L, Long.MAX_VALUE);
    }

    @Test
    void textsThatStartAlikeKeepTheirOrder() {
        assertThat(sorted("text", "é", "same start 2", "a", "same start 1", ""))
                .containsExactly("", "a", "same start 2", "same start 1", "é");
    }

    private static List<Object> sorted(String type, Object... keys) {
        PackBuilder rows = new PackBuilder(Schema.parse("id: " + type));
        List.of(keys).forEach(rows::add);
        RowPack sorted = IndexOrder.sort(rows.build(), "id");
        return IntStream.range(0, sorted.size()).mapToObj(sorted.column(0)::get).toList();
    }
}
