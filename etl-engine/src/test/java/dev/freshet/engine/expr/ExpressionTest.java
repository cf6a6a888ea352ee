package dev.freshet.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.math.BigDecimal;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ExpressionTest {
    private static final Schema SALES =
            Schema.parse("price: decimal(12,2) not null", "units: int", "order: varchar(5)");
    private static final RowPack ROWS = new PackBuilder(SALES)
            .add(new BigDecimal("10.00"), 4, "a")
            .add(new BigDecimal("1.50"), 0, "b")
            .add(new BigDecimal("2.25"), null, null)
            .build();

    private final RowFailures failures = new RowFailures();

    @Test
    void aFailedRowGetsNullAndAReasonWhileTheOthersGetValues() {
        assertThat(evaluate("coalesce(price / units, -1)"))
                .containsExactly(new BigDecimal("2.500000"), null, new BigDecimal("-1.000000"));
        assertThat(failures.reason(1)).isEqualTo("division by zero");
        assertThat(failures.has(0) || failures.has(2)).isFalse();
    }

    @Test
    void aGuardKeepsRowsFromTheBranchThatWouldFailThem() {
        assertThat(evaluate("units <> 0 and price / units > 1")).containsExactly(true, false, null);
        assertThat(failures.isEmpty()).isTrue();
    }

    @Test
    void theFirstReasonForARowStays() {
        failures.add(1, "earlier");
        evaluate("price / units");
        assertThat(failures.reason(1)).isEqualTo("earlier");
    }

    @Test
    void aBareColumnIsHandedBackAsItIs() {
        Expression bare = compile("(ORDER)");
        assertThat(bare.bareColumn()).contains("order");
        assertThat(bare.evaluate(ROWS, failures)).isSameAs(ROWS.column("order"));
        assertThat(compile("units + 0").bareColumn()).isEmpty();
    }

    @Test
    void columnsComeInTheOrderInWhichTheyAreFirstNamed() {
        assertThat(compile("order = 'a' or price * units > price").columns())
                .containsExactly("order", "price", "units");
    }

    private static Expression compile(String sql) {
        return Expression.compile(sql, SALES, ZoneOffset.UTC);
    }

    private List<Object> evaluate(String sql) {
        Column values = compile(sql).evaluate(ROWS, failures);
        return IntStream.range(0, values.size()).mapToObj(values::get).toList();
    }
}
