package dev.freshet.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random expressions over random rows, wherever Freshet means to agree with DuckDB. */
class AgainstDuckDbTest {
    private static final int EXPRESSIONS = 1_500;
    private static final int ROWS = 70;

    /** Two columns of each type, named by the letter that stands for it in the templates. */
    private static final Map<String, String> TYPES = new TreeMap<>(Map.of(
            "i",
            "bigint",
            "n",
            "decimal(20,3)",
            "f",
            "double",
            "t",
            "text",
            "b",
            "boolean",
            "d",
            "date",
            "s",
            "timestamp"));

    /** Where DuckDB needs other words, they follow a tilde. A capital stands for a leaf, which keeps numbers small. */
    private static final Map<String, String> TEMPLATES = Map.of(
            "i", """
                $i + $i; $i - $i; $I * $I; $i % 7; abs($i); sign($n); length($t); strpos($t, $t); $d - $d; year($d); quarter($s)
                month($s); day($d); hour($s); minute($s); second($s); dayofweek($d); dayofyear($s); week($d); isoyear($d); isodow($s)
                date_diff('month', $d, $d); date_diff('year', $s, $s); date_diff('day', $s, $s); cast($b as int); cast($N as bigint)""",
            "n", """
                $n + $n; $n - $i; $N * $N; $I::int * $N; -$n; abs($n); $n % 2.5; round($n, 1); round($n); floor($n); ceil($n)
                trunc($n); cast($n as decimal(28,2)); cast($i as decimal(28,3))""",
            "f", "$f + $f; $f - $i; $F * $F; $f / 3; abs($f); floor($f); ceil($f); sqrt(abs($f))",
            "t", """
                $t || $t; concat($t, $i, $t); concat_ws($t, $t, $t); lower($t); upper($t); trim($t); ltrim($t, $t); rtrim($t, $t)
                left($t, $I); right($t, $I); substring($t, abs($I), abs($I)); substring($t, $I); replace($t, $t, $t); reverse($t)
                lpad($t, $I::int, 'é-'); rpad($t, $I::int, '.'); repeat($T, $I); split_part($t, 'a', $I); md5($t); sha256($t)
                cast($i as text); cast($N as text); cast($d as text); cast($s as text); strftime($s, '%a %d %b %Y %I:%M %p %j')
                regexp_replace($t, '(a|é)b*', '[\\1]', 'g'); regexp_replace($t, 'a*', '-', 'g')""",
            "b", """
                $b and $b; $b or $b; not $b; $b is true; $b is not false; $i < $i; $n >= $i; $n = $n; $f > $f; $t <= $t; $t = $t
                $t <> $t; $d < $s; $b = $b; $n is null; $t is not null; $i is distinct from $i; $t is not distinct from $t
                $i between $i and $i; $t not between $t and $t; $i in (1, 2, -3); $i not in (0, null); $t in ('a', '', 'é', 'ab')
                $n in ($n, $i); $t like $t; $t ilike $t; $t like '%a_%'; contains($t, $t); starts_with($t, $t); ends_with($t, $t)
                regexp_matches($t, '^a|b.$')""",
            "d", """
                $d + $I::int; last_day($s); cast($s as date); make_date(2024, 2, abs($I) + 1)
                $d + interval ($I) month ~ ($d + interval ($I) month)::date; date_trunc('week', $d) ~ date_trunc('week', $d)::date""",
            "s", """
                $s + interval ($I) hour; $s - interval ($I) year; $d + interval '90 minutes'; cast($d as timestamp)
                date_trunc('quarter', $s); date_trunc('minute', $s); strptime(strftime($s, '%d/%m/%Y %H'), '%d/%m/%Y %H')""");

    private static final String FOR_ANY_TYPE = """
            case when $b then $@ when $b then $@ end; case $i when $i then $@ when 1 then $@ else $@ end; if($b, $@, $@)
            coalesce($@, $@, $@); nullif($@, $@); greatest($@, $@); least($@, $@, $@)""";

    private static final Pattern HOLE = Pattern.compile("\\$([a-zA-Z])");

    private record Twins(String ours, String theirs) {}

    @Test
    void randomExpressionsGiveWhatDuckDbGives() throws SQLException {
        RowPack rows = rows(new Random(1));
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            load(rows, statement);
            List<String> letters = List.copyOf(TYPES.keySet());
            for (int seed = 0; seed < EXPRESSIONS; seed++) {
                Random random = new Random(seed * 7919L);
                Twins sql = expression(letters.get(seed % letters.size()), 1 + random.nextInt(3), random);
                try (ResultSet expected =
                        statement.executeQuery("select (" + sql.theirs + ")::text from t order by place")) {
                    compare(sql.ours, rows, expected);
                } catch (SQLException | RuntimeException | AssertionError e) {
                    throw new AssertionError("seed " + seed + ": " + sql.ours + ": " + e.getMessage(), e);
                }
            }
        }
    }

    private static void compare(String sql, RowPack rows, ResultSet expected) throws SQLException {
        RowFailures failures = new RowFailures();
        Expression expression = Expression.compile(sql, rows.schema(), ZoneOffset.UTC);
        Column actual = expression.evaluate(rows, failures);
        // The canonical text has no spare brackets, so this tries the precedence of operators.
        Column again = Expression.compile(expression.toString(), rows.schema(), ZoneOffset.UTC)
                .evaluate(rows, failures);
        assertThat(failures.isEmpty()).isTrue();
        ColumnBuilder theirs = new ColumnBuilder(actual.type(), ROWS);
        while (expected.next()) {
            String text = expected.getString(1);
            if (text == null) {
                theirs.appendNull();
            } else {
                new TextParser(ZoneOffset.UTC).append(text, theirs);
            }
        }
        Column wanted = theirs.build();
        for (int row = 0; row < ROWS; row++) {
            assertThat(actual.get(row))
                    .as("%s", rows.values(row))
                    .isEqualTo(wanted.get(row))
                    .isEqualTo(again.get(row));
        }
    }

    private static Twins expression(String type, int depth, Random random) {
        if (depth == 0) {
            String leaf = random.nextInt(5) == 0 ? "(" + literal(type, random) + ")" : type + random.nextInt(3);
            return new Twins(leaf, leaf);
        }
        String[] templates =
                (random.nextInt(5) == 0 ? FOR_ANY_TYPE.replace("@", type) : TEMPLATES.get(type)).split("; |\n", -1);
        String[] forms = templates[random.nextInt(templates.length)].split(" ~ ", -1);
        List<Twins> parts = HOLE.matcher(forms[0])
                .results()
                .map(hole -> hole.group(1))
                .map(letter -> expression(
                        letter.toLowerCase(Locale.ROOT), TYPES.containsKey(letter) ? random.nextInt(depth) : 0, random))
                .toList();
        return new Twins(
                fill(forms[0], parts.stream().map(Twins::ours)),
                fill(forms[forms.length - 1], parts.stream().map(Twins::theirs)));
    }

    private static String fill(String template, Stream<String> parts) {
        var next = parts.iterator();
        return "(" + HOLE.matcher(template).replaceAll(hole -> Matcher.quoteReplacement(next.next())) + ")";
    }

    private static String literal(String type, Random random) {
        return "cast('" + value(type, random) + "' as " + TYPES.get(type) + ")";
    }

    private static Object value(String type, Random random) {
        return switch (type) {
            case "i" -> random.nextInt(13) - 6;
            case "n" ->
                BigDecimal.valueOf(
                        random.nextBoolean() ? 250L * (random.nextInt(21) - 10) : random.nextLong() >> 16, 3);
            case "f" -> (random.nextInt(2_000) - 1_000) / 10.0;
            case "t" ->
                random.ints(random.nextInt(5), 0, 10)
                        .mapToObj(List.of("a", "a", "b", "A", "é", "É", "😀", " ", "%", "_")::get)
                        .collect(Collectors.joining());
            case "b" -> random.nextBoolean();
            case "d" -> LocalDate.ofEpochDay(random.nextInt(40_000) - 10_000);
            default -> Times.timestamp((random.nextLong() >> 13) | 1);
        };
    }

    /** A shuffled view, in which the third column of each type is a constant or all NULL. */
    private static RowPack rows(Random random) {
        List<Field> fields = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        TYPES.forEach((letter, name) -> {
            Type type = Type.parse(name);
            for (int i = 0; i < 3; i++) {
                ColumnBuilder values = new ColumnBuilder(type, ROWS);
                for (int row = 0; row < ROWS; row++) {
                    values.append(i == 0 && random.nextInt(5) == 0 ? null : value(letter, random));
                }
                fields.add(new Field(letter + i, type, true));
                columns.add(
                        i < 2
                                ? values.build()
                                : "fdb".contains(letter)
                                        ? Column.nulls(type, ROWS)
                                        : values.build().repeatFirst(ROWS));
            }
        });
        return RowPack.of(new Schema(fields), columns, ROWS)
                .select(random.ints(ROWS, 0, ROWS).toArray());
    }

    private static void load(RowPack rows, Statement statement) throws SQLException {
        statement.execute(
                "create table t (place int, " + rows.schema().toString().substring(1));
        for (int row = 0; row < rows.size(); row++) {
            String values = rows.values(row).stream()
                    .map(value -> value == null ? "null" : "'" + value + "'")
                    .collect(Collectors.joining(", "));
            statement.execute("insert into t values (" + row + ", " + values + ")");
        }
    }
}
