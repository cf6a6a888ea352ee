package dev.freshet.engine.operators.aggregate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.operators.aggregate.accumulator.Accumulator;
import dev.freshet.engine.operators.aggregate.accumulator.DecimalSum;
import dev.freshet.engine.operators.aggregate.accumulator.DoubleSum;
import dev.freshet.engine.operators.aggregate.accumulator.SortKey;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The hand-written arithmetic and orders, against the JDK's. */
class ExactnessTest {
    private static final int SEEDS = 300;
    private static final int ROWS = 40;

    @Test
    void aSumOfDoublesIsTheExactSumRoundedOnce() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919L);
            int leastExponent = random.nextInt(2_000) - 1_100;
            int spread = 1 + random.nextInt(1_000 - leastExponent);
            Column values = column(
                    Type.DOUBLE, () -> Math.scalb(random.nextGaussian(), leastExponent + random.nextInt(spread)));
            int[] weights = random.ints(ROWS, -1, 2).toArray();
            BigDecimal exact = total(weights, row -> new BigDecimal(values.getDouble(row)));
            assertThat(sum(new DoubleSum(false), weights, values, Type.DOUBLE))
                    .as("seed %d", seed)
                    .isEqualTo(exact.doubleValue());
        }
    }

    @Test
    void aSumOfDecimalsOfAnyWidthIsExact() {
        Type type = Type.decimal(38, 2);
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed * 7919L);
            Column values = column(type, () -> decimal(random));
            int[] weights = random.ints(ROWS, -1, 2).toArray();
            assertThat(sum(new DecimalSum(2, false), weights, values, type))
                    .as("seed %d", seed)
                    .isEqualTo(total(weights, values::getDecimal));
        }
    }

    @Test
    void sortKeysOrderValuesAndGiveThemBack() {
        Random random = new Random(1);
        checkOrder(column(Type.decimal(38, 2), () -> decimal(random)), BigDecimal.class);
        checkOrder(column(Type.DOUBLE, random::nextGaussian), Double.class);
        checkOrder(column(Type.BIGINT, random::nextLong), Long.class);
        checkOrder(
                column(
                        Type.TEXT,
                        () -> random.ints(random.nextInt(4), 0, 3)
                                .mapToObj(Character::toString)
                                .collect(joining())),
                String.class);
    }

    private static <T extends Comparable<T>> void checkOrder(Column values, Class<T> javaType) {
        for (boolean descending : new boolean[] {false, true}) {
            SortKey order = new SortKey(values.type(), descending);
            IntFunction<byte[]> key =
                    row -> order.write(values, row, new ByteWriter()).toByteArray();
            ColumnBuilder decoded = new ColumnBuilder(values.type(), 1);
            for (int a = 0; a < ROWS; a++) {
                order.read(key.apply(a), decoded);
                assertThat(decoded.build().get(0)).isEqualTo(values.get(a));
                for (int b = 0; b < ROWS; b++) {
                    int expected = javaType.cast(values.get(a)).compareTo(javaType.cast(values.get(b)));
                    assertThat(Integer.signum(Arrays.compareUnsigned(key.apply(a), key.apply(b))))
                            .as("%s against %s", values.get(a), values.get(b))
                            .isEqualTo(Integer.signum(descending ? -expected : expected));
                }
            }
        }
    }

    /** The sum, after it has been stored and fetched. */
    private static Object sum(Accumulator sum, int[] weights, Column values, Type type) {
        sum.grow(2);
        sum.add(new int[ROWS], weights, values);
        // Zeros keep the count of values above nothing.
        int[] ones = IntStream.generate(() -> 1).limit(ROWS + 1).toArray();
        sum.add(new int[ones.length], ones, Column.ofLongs(type, new long[ones.length], null));
        ByteWriter stored = new ByteWriter();
        sum.write(0, stored);
        sum.read(1, new ByteReader(stored.toByteArray()));
        ColumnBuilder result = new ColumnBuilder(type, 1);
        sum.appendResult(1, result);
        return result.build().get(0);
    }

    private static BigDecimal total(int[] weights, IntFunction<BigDecimal> values) {
        return IntStream.range(0, ROWS)
                .mapToObj(row -> values.apply(row).multiply(BigDecimal.valueOf(weights[row])))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Half of them lie near the limits of a long. */
    private static BigDecimal decimal(Random random) {
        int bits = random.nextBoolean() ? 62 + random.nextInt(4) : random.nextInt(120);
        BigInteger unscaled = new BigInteger(bits, random);
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), 2);
    }

    private static Column column(Type type, Supplier<Object> values) {
        ColumnBuilder column = new ColumnBuilder(type, ROWS);
        for (int row = 0; row < ROWS; row++) {
            column.append(values.get());
        }
        return column.build();
    }
}
