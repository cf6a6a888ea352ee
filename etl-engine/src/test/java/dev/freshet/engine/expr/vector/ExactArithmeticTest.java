package dev.freshet.engine.expr.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.expr.Expression;
import dev.freshet.engine.expr.RowFailures;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiFunction;
import org.junit.jupiter.api.Test;

/** Exact numbers of every size, above all near the end of a long, against BigDecimal. */
public class ExactArithmeticTest {
    private static final Map<String, BiFunction<BigDecimal, BigDecimal, BigDecimal>> EXPECTED = Map.of(
            "a + b", BigDecimal::add,
            "a - b", BigDecimal::subtract,
            "a * b", BigDecimal::multiply,
            "a / b",
                    (a, b) -> b.signum() == 0
                            ? null
                            : a.divide(b, Math.max(6, Math.max(a.scale(), b.scale())), RoundingMode.HALF_UP),
            "a % b", (a, b) -> b.signum() == 0 ? null : a.remainder(b),
            "if(a < b, -1, if(a = b, 0, 1))", (a, b) -> BigDecimal.valueOf(a.compareTo(b)),
            "cast(a as decimal(20,3))", (a, b) -> a.setScale(3, RoundingMode.HALF_UP),
            "round(a, 1)", (a, b) -> a.setScale(1, RoundingMode.HALF_UP),
            "floor(a)", (a, b) -> a.setScale(0, RoundingMode.FLOOR),
            "ceil(a)", (a, b) -> a.setScale(0, RoundingMode.CEILING));

    @Test
    void aResultIsExactOrItsRowFails() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed * 7919L);
            Type a = type(random, Type.MAX_DECIMAL_DIGITS);
            Type b = type(random, Type.MAX_DECIMAL_DIGITS - a.scale());
            PackBuilder rows = new PackBuilder(Schema.of(new Field("a", a, false), new Field("b", b, false)));
            for (int row = 0; row < 40; row++) {
                rows.add(value(random, a), value(random, b));
            }
            RowPack pack = rows.build();
            for (String sql : EXPECTED.keySet()) {
                check(sql, pack, seed);
            }
        }
    }

    private static void check(String sql, RowPack rows, int seed) {
        Expression expression = Expression.compile(sql, rows.schema(), ZoneOffset.UTC);
        RowFailures failures = new RowFailures();
        Column actual = expression.evaluate(rows, failures);
        for (int row = 0; row < rows.size(); row++) {
            BigDecimal expected = EXPECTED.get(sql)
                    .apply(rows.column(0).getDecimal(row), rows.column(1).getDecimal(row));
            String where = "seed " + seed + ": " + sql + " of " + rows.values(row) + " in " + rows.schema();
            if (expected != null && fits(expected, actual.type())) {
                assertThat(actual.isNull(row) ? null : actual.getDecimal(row))
                        .as("%s", where)
                        .isEqualByComparingTo(expected);
            } else {
                assertThat(failures.has(row) && expression.canFail())
                        .as("%s fails", where)
                        .isTrue();
                boolean couldBeWider = actual.type().kind() == Type.Kind.DECIMAL
                        && actual.type().precision() < Type.MAX_DECIMAL_DIGITS;
                assertThat(expected != null && couldBeWider && !sql.startsWith("cast"))
                        .as("%s has too narrow a type", where)
                        .isFalse();
            }
        }
    }

    public static Type type(Random random, int mostPlaces) {
        int digits = 1 + random.nextInt(Type.MAX_DECIMAL_DIGITS);
        return switch (random.nextInt(6)) {
            case 0 -> Type.INT;
            case 1 -> Type.BIGINT;
            default -> Type.decimal(digits, random.nextInt(Math.min(digits, mostPlaces) + 1));
        };
    }

    public static BigDecimal value(Random random, Type type) {
        BigInteger size = switch (random.nextInt(4)) {
            case 0 ->
                BigInteger.TWO
                        .pow(List.of(0, 31, 62, 63).get(random.nextInt(4)))
                        .subtract(BigInteger.valueOf(random.nextInt(2)));
            case 1 -> BigInteger.TEN.pow(random.nextInt(39)).subtract(BigInteger.valueOf(random.nextInt(2)));
            default -> new BigInteger(random.nextInt(128), random);
        };
        BigDecimal value = new BigDecimal(random.nextBoolean() ? size : size.negate(), type.scale());
        return fits(value, type) ? value : value(random, type);
    }

    private static boolean fits(BigDecimal value, Type type) {
        return type.isInteger()
                ? value.toBigInteger().bitLength() < (type.equals(Type.INT) ? Integer.SIZE : Long.SIZE)
                : value.abs().compareTo(BigDecimal.TEN.pow(type.precision() - type.scale())) < 0;
    }
}
