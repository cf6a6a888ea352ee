package dev.freshet.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.vector.ExactArithmeticTest;
import dev.freshet.pipeline.Quotients;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random expressions with quotients, against the arithmetic of rational numbers. */
class QuotientsTest {
    private static final List<String> COLUMNS = List.of("a", "b", "c");

    /** Its denominator is positive. */
    private record Ratio(BigInteger over, BigInteger under) {
        static final Ratio ZERO = of(BigDecimal.ZERO);

        static Ratio of(BigDecimal value) {
            return new Ratio(value.unscaledValue(), BigInteger.TEN.pow(value.scale()));
        }

        Ratio plus(Ratio other) {
            return new Ratio(over.multiply(other.under).add(other.over.multiply(under)), under.multiply(other.under));
        }

        Ratio times(Ratio other) {
            return new Ratio(over.multiply(other.over), under.multiply(other.under));
        }

        Ratio negated() {
            return new Ratio(over.negate(), under);
        }

        Ratio by(Ratio other) {
            if (other.over.signum() == 0) {
                throw new ArithmeticException();
            }
            return times(new Ratio(other.over.signum() < 0 ? other.under.negate() : other.under, other.over.abs()));
        }

        int compare(Ratio other) {
            return plus(other.negated()).over.signum();
        }

        BigDecimal round(int places, RoundingMode rounding) {
            return new BigDecimal(over).divide(new BigDecimal(under), places, rounding);
        }
    }

    /** An expression, and its value in a row: null for NULL, and an exception for a division by zero. */
    private record Term(String sql, Function<List<Ratio>, Ratio> value) {
        Term map(String pattern, UnaryOperator<Ratio> function) {
            return new Term(pattern.formatted(sql), value.andThen(x -> x == null ? null : function.apply(x)));
        }

        Term with(String pattern, Term other, BinaryOperator<Ratio> function) {
            return new Term(
                    pattern.formatted(sql, other.sql), row -> function.apply(value.apply(row), other.value.apply(row)));
        }

        Term strictly(String operator, Term other, BinaryOperator<Ratio> function) {
            return with(
                    "(%s " + operator + " %s)", other, (x, y) -> x == null || y == null ? null : function.apply(x, y));
        }

        Term rounded(String pattern, int places, RoundingMode rounding) {
            return map(pattern, x -> Ratio.of(x.round(places, rounding)));
        }
    }

    @Test
    void onlyTheFinalValueIsRoundedAndItsTypeIsThatOfRoundedQuotients() {
        int compared = 0;
        for (int seed = 0; seed < 1_500; seed++) {
            Random random = new Random(seed * 7919L);
            RowPack rows = rows(random);
            Term term = term(random, 3);
            Expression exact;
            try {
                exact = compile(term.sql, rows.schema(), Quotients.EXACT);
            } catch (ExpressionException tooManyPlaces) {
                assertThat(tooManyPlaces).hasMessageContaining("38 is the most");
                continue;
            }
            Expression rounded = compile(term.sql, rows.schema(), Quotients.ROUNDED);
            assertThat(exact.type()).as(term.sql).isEqualTo(rounded.type());
            assertThat(rounded.carriesQuotient()).as(term.sql).isFalse();
            RowFailures failures = new RowFailures();
            Column actual = exact.evaluate(rows, failures);
            Column former = rounded.evaluate(rows, new RowFailures());
            for (int row = 0; row < rows.size(); row++) {
                String where = "seed " + seed + ": " + term.sql + " of " + rows.values(row) + " in " + rows.schema();
                if (!exact.carriesQuotient()) {
                    assertThat(actual.get(row)).as("%s", where).isEqualTo(former.get(row));
                }
                if (failures.has(row)) {
                    assertThat(exact.canFail()).as("%s", where).isTrue();
                    assertThat(failures.reason(row)).as("%s", where).containsAnyOf("division by zero", "too large");
                    if (failures.reason(row).contains("zero")) {
                        List<Ratio> values = ratios(rows, row);
                        assertThatThrownBy(() -> term.value.apply(values), "%s", where)
                                .isInstanceOf(ArithmeticException.class);
                    }
                    continue;
                }
                Ratio expected = term.value.apply(ratios(rows, row));
                assertThat(actual.isNull(row) ? null : actual.getDecimal(row))
                        .as("%s", where)
                        .isEqualTo(
                                expected == null
                                        ? null
                                        : expected.round(exact.type().scale(), RoundingMode.HALF_UP));
                compared++;
            }
        }
        assertThat(compared).isGreaterThan(15_000);
    }

    /** Only a step whose expression carries a quotient gets another fingerprint than the first release gave it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a / b                                       | false
            (a + 1) * c / nullif(b, 0)                  | false
            -abs(coalesce(a / b, 0))                    | false
            case when b <> 0 then a / b else 0 end      | false
            greatest(a / b, 1)                          | false
            c / 100 * a                                 | false
            round(a / b, 6) * c                         | false
            concat(a / b, '%')                          | false
            a / b * c                                   | true
            a / b / c                                   | true
            a / b > 0.5                                 | true
            round(a / b, 2)                             | true
            cast(a / b as double)                       | true
            coalesce(a / b, 0.12345678)                 | true
            a * (1 / 3)                                 | true
            1 / 3 * 3                                   | true
            """)
    void anExpressionKnowsWhetherRoundedQuotientsWouldChangeIt(String sql, boolean carries) {
        Schema schema = Schema.parse("a: int", "b: int", "c: decimal(12,2)");
        assertThat(compile(sql, schema, Quotients.EXACT).carriesQuotient()).isEqualTo(carries);
    }

    private static Expression compile(String sql, Schema schema, Quotients quotients) {
        return new ExpressionCompiler(ZoneOffset.UTC, quotients).expression(sql, schema);
    }

    private static Term term(Random random, int depth) {
        if (depth == 0 || random.nextInt(8) == 0) {
            int leaf = random.nextInt(COLUMNS.size() + 1);
            String constant = List.of("3", "0.7", "100", "1").get(random.nextInt(4));
            return leaf < COLUMNS.size()
                    ? new Term(COLUMNS.get(leaf), row -> row.get(leaf))
                    : new Term(constant, row -> Ratio.of(new BigDecimal(constant)));
        }
        Term x = term(random, depth - 1);
        Term y = term(random, depth - 1);
        return switch (random.nextInt(24)) {
            case 0 -> x.strictly("+", y, Ratio::plus);
            case 1 -> x.strictly("-", y, (p, q) -> p.plus(q.negated()));
            case 2, 3 -> x.strictly("*", y, Ratio::times);
            case 4 ->
                x.strictly(
                        "%%",
                        y,
                        (p, q) -> p.plus(Ratio.of(p.by(q).round(0, RoundingMode.DOWN))
                                .times(q)
                                .negated()));
            case 5 -> x.map("(-%s)", Ratio::negated);
            case 6 -> x.map("abs(%s)", p -> new Ratio(p.over.abs(), p.under));
            case 7 -> x.map("sign(%s)", p -> Ratio.of(BigDecimal.valueOf(p.over.signum())));
            case 8 -> x.rounded("floor(%s)", 0, RoundingMode.FLOOR);
            case 9 -> x.rounded("round(%s, 2)", 2, RoundingMode.HALF_UP);
            case 10 -> x.rounded("trunc(%s, 9)", 9, RoundingMode.DOWN);
            case 11 -> x.rounded("cast(%s as decimal(38,6))", 6, RoundingMode.HALF_UP);
            case 12 -> x.with("nullif(%s, %s)", y, (p, q) -> p != null && q != null && p.compare(q) == 0 ? null : p);
            case 13 -> x.with("least(%s, %s)", y, (p, q) -> p == null || (q != null && q.compare(p) < 0) ? q : p);
            case 14 ->
                new Term("coalesce(" + x.sql + ", " + y.sql + ")", row -> {
                    Ratio first = x.value.apply(row);
                    return first != null ? first : y.value.apply(row);
                });
            case 15 ->
                new Term("case when " + x.sql + " > 0 then " + y.sql + " else " + x.sql + " end", row -> {
                    Ratio first = x.value.apply(row);
                    return first != null && first.compare(Ratio.ZERO) > 0 ? y.value.apply(row) : first;
                });
            default -> x.strictly("/", y, Ratio::by);
        };
    }

    /** Half of the packs hold numbers of everyday size, and the others those near the end of a long and beyond. */
    private static RowPack rows(Random random) {
        boolean small = random.nextBoolean();
        List<Field> fields = COLUMNS.stream()
                .map(name -> new Field(
                        name, small ? Type.decimal(7, random.nextInt(3)) : ExactArithmeticTest.type(random, 8), true))
                .toList();
        PackBuilder rows = new PackBuilder(new Schema(fields));
        for (int row = 0; row < 20; row++) {
            rows.add(fields.stream()
                    .map(field -> random.nextInt(10) == 0
                            ? null
                            : small
                                    ? BigDecimal.valueOf(
                                            random.nextInt(41) - 20,
                                            field.type().scale())
                                    : ExactArithmeticTest.value(random, field.type()))
                    .toArray());
        }
        return rows.build();
    }

    private static List<Ratio> ratios(RowPack rows, int row) {
        List<Ratio> ratios = new ArrayList<>();
        rows.columns().forEach(column -> ratios.add(column.isNull(row) ? null : Ratio.of(column.getDecimal(row))));
        return ratios;
    }
}
