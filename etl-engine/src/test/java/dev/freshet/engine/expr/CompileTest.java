package dev.freshet.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.expr.functions.FunctionRegistry;
import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.syntax.SyntaxNode;
import dev.freshet.pipeline.Quotients;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompileTest {
    private static final Schema INPUT = Schema.parse(
            "a: int not null",
            "b: int",
            "Total: decimal(12,2) not null",
            "s: varchar(9) not null",
            "d: date",
            "p: boolean");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            ((A))+(b*01)                       ; a + b * 1
            (a+b)*-(total)                     ; (a + b) * -"Total"
            a-(b-1)                            ; a - (b - 1)
            NOT(a IS NULL) AND (b!=1 OR `p`)   ; a is not null and (b <> 1 or p)
            not (a in (1,2))                   ; a not in (1, 2)
            IFNULL(b,0)::INTEGER               ; cast(coalesce(b, 0) as int)
            if(p, 1, null)                     ; case when p then 1 end
            SUBSTR(s FROM 1 FOR 2)             ; substring(s, 1, 2)
            position('x' in s)                 ; strpos(s, 'x')
            s regexp 'x'                       ; regexp_like(s, 'x')
            mod(a, 2) = 2.0E+23                ; a % 2 = 2e23
            extract(YEAR from d)               ; year(d)
            d - INTERVAL '2' DAYS>'2026-02-03' ; date_add('day', -2, d) > date '2026-02-03'
            """)
    void everySpellingHasOneCanonicalText(String spelling, String canonical) {
        assertThat(compile(spelling)).hasToString(canonical);
        assertThat(compile(canonical)).hasToString(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '~', textBlock = """
            a * a                      ; false ; false
            a + b                      ; true  ; false
            total * (1 - total) / 100  ; false ; false
            total / a                  ; false ; true
            coalesce(b, 0)             ; false ; false
            b is null                  ; false ; false
            case when p then 1 end     ; true  ; false
            upper(s) like 'A%'         ; false ; false
            cast(s as int)             ; false ; true
            try_cast(s as int)         ; true  ; false
            """)
    void itKnowsWhetherItCanBeNullAndCanFail(String sql, boolean nullable, boolean canFail) {
        assertThat(compile(sql).nullable()).isEqualTo(nullable);
        assertThat(compile(sql).canFail()).isEqualTo(canFail);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "value",
                "order",
                "rank",
                "level",
                "key",
                "date",
                "time",
                "year",
                "end",
                "left",
                "_op",
                "_source_time",
                "group",
                "select",
                "from",
                "interval",
                "in",
                "user",
                "trim",
                "cast",
                "distinct",
                "current_date",
                "x",
                "t0",
                "größe"
            })
    void aKeywordNamesAColumnWhereOnlyAColumnCanStand(String name) {
        Schema input = Schema.parse(name + ": int");
        String sql = "case when @ > 1 and not @ in (@, 2) then abs(@) - @ else cast(@ as int) end".replace("@", name);
        RowPack rows = new PackBuilder(input).add(5).build();
        assertThat(Expression.compile(sql, input, ZoneOffset.UTC)
                        .evaluate(rows, new RowFailures())
                        .get(0))
                .isEqualTo(5L);
        assertThat(AggregateCall.compile("sum(" + name + ")", input, ZoneOffset.UTC)
                        .argument()
                        .bareColumn())
                .contains(name);
    }

    @Test
    void aKeywordThatCannotNameAColumnAsksForQuotes() {
        assertThatThrownBy(() -> Expression.compile("case > 1", Schema.parse("case: int"), ZoneOffset.UTC))
                .hasMessageContaining("to name the column case, put it in double quotes");
    }

    @Test
    void distinctMayPrecedeAColumnThatIsNamedLikeAUnit() {
        assertThat(AggregateCall.compile("count(distinct day)", Schema.parse("day: date"), ZoneOffset.UTC))
                .hasToString("count(distinct day)");
    }

    @Test
    void aTreeNeedsNoText() {
        SyntaxNode one = new SyntaxNode.Literal(SyntaxNode.Literal.Form.NUMBER, "1", 0);
        SyntaxNode sum = new SyntaxNode.Binary(new SyntaxNode.ColumnName("total", false, 0), "+", one, 0);
        SyntaxNode product = new SyntaxNode.Binary(sum, "*", new SyntaxNode.ColumnName("a", false, 0), 0);
        Expression expression = new ExpressionCompiler(ZoneOffset.UTC, Quotients.EXACT).expression(product, INPUT);
        assertThat(expression).hasToString("(\"Total\" + 1) * a");
        assertThat(expression.columns()).containsExactly("Total", "a");
    }

    @Test
    void lineBreaksAreBlanks() {
        assertThat(compile("a -- first\n\n\n\n/\nb\n")).hasToString("a / b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(@)", "(@ and p)", "coalesce(@, p)", "case when @ then p end", "case @ when p then p end",
                        "cast(@ as boolean)",
                "p in (@, p)", "(@) between p and p", "nullif(@, p)", "not @", "if(p, p, @)", "(p = @)"
            })
    void nestingWorksUpToItsLimitAndIsRefusedBeyond(String layer) {
        String deepest = nest(layer, 40, "p");
        RowPack rows = new PackBuilder(INPUT).add(1, 1, 1, "", null, true).build();
        assertThat(compile(deepest).evaluate(rows, new RowFailures()).size()).isEqualTo(1);
        assertThatThrownBy(() -> compile(nest(layer, 1, deepest))).hasMessageContaining("nests at most 40 deep");
        assertThatThrownBy(() -> compile(nest(layer, 40, "p is"))).isInstanceOf(ExpressionException.class);
    }

    @Test
    void longChainsAndLongTextsAreRefusedButLongListsAreNot() {
        assertThat(compile("a" + " + a".repeat(ExpressionBinder.MAX_DEPTH - 1)).type())
                .isEqualTo(Type.BIGINT);
        assertThat(compile("a in (0" + ", b".repeat(5_000) + ")").type()).isEqualTo(Type.BOOLEAN);
        for (String link : List.of("+a", " or p", "||s", "::int")) {
            assertThatThrownBy(() -> compile("a" + link.repeat(10_000))).hasMessageContaining("chains at most 250");
        }
        assertThatThrownBy(() -> compile(" ".repeat(65_536) + "a")).hasMessageContaining("at most 65536 characters");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            COUNT( * )          ; count(*)               ; bigint
            count(DISTINCT s)   ; count(distinct s)      ; bigint
            count(distinct -a)  ; count(distinct -a)     ; bigint
            sum(a*total)        ; sum(a * "Total")       ; decimal(38,2)
            sum(a)              ; sum(a)                 ; decimal(38,0)
            avg(total)          ; avg("Total")           ; decimal(16,6)
            avg(a::double)      ; avg(cast(a as double)) ; double
            max(distinct(d))    ; max(d)                 ; date
            """)
    void anAggregateHasACanonicalTextAndAType(String sql, String canonical, String type) {
        AggregateCall call = AggregateCall.compile(sql, INPUT, ZoneOffset.UTC);
        assertThat(call).hasToString(canonical);
        assertThat(call.type()).hasToString(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            a                       ; expected one aggregate
            sum(a) / count(*)       ; expected one aggregate
            summ(a)                 ; did you mean "sum"?
            sum(max(a))             ; max is an aggregate
            sum(s)                  ; needs a number
            sum(*)                  ; unexpected "*"
            count(a, b)             ; takes 1 argument
            count()                 ; takes 1 argument
            sum(a) filter (where p) ; write the condition inside
            """)
    void aBadAggregateIsRefused(String sql, String message) {
        assertThatThrownBy(() -> AggregateCall.compile(sql, INPUT, ZoneOffset.UTC))
                .isInstanceOf(ExpressionException.class)
                .hasMessageContaining(message);
    }

    @Test
    void theManualListsEveryFunction() throws IOException {
        String manual = Files.readString(Path.of(System.getProperty("freshet.root"), "docs/reference/expressions.md"));
        assertThat(FunctionRegistry.names().stream()
                        .filter(name -> !manual.contains("`" + name + "(") && !manual.contains("`" + name + "`")))
                .isEmpty();
    }

    private static String nest(String layer, int times, String core) {
        return times == 0 ? core : layer.replace("@", nest(layer, times - 1, core));
    }

    private static Expression compile(String sql) {
        return Expression.compile(sql, INPUT, ZoneOffset.UTC);
    }
}
