package dev.freshet.engine.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tables of cases in values.txt and refusals.txt. */
class CasesTest {
    private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
    private static final RowPack ROW = row(
            "n: int not null = 7",
            "zero: int = 0",
            "nothing: int",
            "big: bigint = 9223372036854775807",
            "price: decimal(12,2) = 19.99",
            "wide: decimal(38,4) = 1234567890123456789012345678901234.5678",
            "ratio: double = 2.5",
            "paid: boolean = true",
            "name: varchar(20) = Zoë 😀 x",
            "day: date = 2024-01-31",
            "sold_at: timestamp = 2026-02-03 09:05:07.25",
            "_source_time: instant = 2026-03-28T11:00:00Z",
            "Unit \"Price\": decimal(3,2) = 1",
            "Code: text = mixed",
            "CODE: text = upper");

    static Stream<String> values() throws IOException {
        return lines("values.txt");
    }

    static Stream<String> refusals() throws IOException {
        return lines("refusals.txt");
    }

    @ParameterizedTest
    @MethodSource("values")
    void anExpressionAndItsCanonicalTextGiveTheValue(String line) {
        String[] sides = line.split(" => ", 2);
        Expression expression = compile(sides[0]);
        Expression again = compile(expression.toString());
        assertOutcome(expression, sides[1]);
        assertOutcome(again, sides[1]);
        assertThat(again).hasToString(expression.toString());
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aBadExpressionIsRefusedAtItsFault(String line) {
        String[] sides = line.split(" => ", 2);
        ExpressionException refusal =
                catchThrowableOfType(ExpressionException.class, () -> compile(sides[0].replace("▶", "")));
        assertThat(refusal).as(line).hasMessageContaining(sides[1]);
        assertThat(refusal.offset()).as(line).isEqualTo(sides[0].indexOf('▶'));
    }

    @Test
    void damagedTextIsCompiledOrRefusedAndNothingElse() throws IOException {
        List<String[]> samples = values().filter(line -> !line.contains("repeat"))
                .map(line -> line.split(" => ", 2)[0].split("(?<=[ (,])|(?=[),])", -1))
                .toList();
        for (int seed = 0; seed < 20_000; seed++) {
            Random random = new Random(seed * 7919L);
            String[] words = samples.get(random.nextInt(samples.size())).clone();
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                String[] donor = samples.get(random.nextInt(samples.size()));
                words[random.nextInt(words.length)] =
                        random.nextInt(5) == 0 ? "" : donor[random.nextInt(donor.length)] + " ";
            }
            String sql = String.join("", words);
            try {
                Expression expression = compile(sql);
                assertThat(outcome(compile(expression.toString())))
                        .as("seed %d: %s", seed, sql)
                        .isEqualTo(outcome(expression));
            } catch (ExpressionException refusal) {
                assertThat(refusal.offset()).as("seed %d: %s", seed, sql).isBetween(0, sql.length());
            } catch (RuntimeException e) {
                throw new AssertionError("seed " + seed + ": " + sql, e);
            }
        }
    }

    private static void assertOutcome(Expression expression, String expected) {
        String[] failure = expected.split("(?<=fails: )", 2);
        if (failure.length == 2) {
            assertThat(outcome(expression))
                    .as("%s", expression)
                    .startsWith(failure[0])
                    .contains(failure[1]);
        } else {
            assertThat(outcome(expression)).as("%s", expression).isEqualTo(expected);
        }
    }

    private static String outcome(Expression expression) {
        RowFailures failures = new RowFailures();
        Column value = expression.evaluate(ROW, failures);
        assertThat(value.type()).as("%s", expression).isEqualTo(expression.type());
        if (failures.has(0)) {
            assertThat(value.isNull(0) && expression.canFail())
                    .as("%s", expression)
                    .isTrue();
            return value.type() + " fails: " + failures.reason(0);
        }
        assertThat(expression.nullable() || !value.isNull(0))
                .as("%s", expression)
                .isTrue();
        return value.type() + " = " + (value.isNull(0) ? "NULL" : TextFormatter.format(value, 0));
    }

    private static Expression compile(String sql) {
        return Expression.compile(sql, ROW.schema(), ZONE);
    }

    private static Stream<String> lines(String resource) throws IOException {
        try (InputStream in = CasesTest.class.getResourceAsStream(resource)) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith("#"));
        }
    }

    private static RowPack row(String... columns) {
        List<String[]> parts =
                Stream.of(columns).map(column -> column.split(" = ", 2)).toList();
        PackBuilder row =
                new PackBuilder(Schema.parse(parts.stream().map(part -> part[0]).toArray(String[]::new)));
        for (int i = 0; i < columns.length; i++) {
            if (parts.get(i).length == 1) {
                row.column(i).appendNull();
            } else {
                new TextParser(ZONE).append(parts.get(i)[1], row.column(i));
            }
        }
        row.endRow();
        return row.build();
    }
}
