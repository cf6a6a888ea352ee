package dev.freshet.pipeline.sections;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.pipeline.PipelineException;
import dev.freshet.records.net.Secret;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipelineTest {
    private static final String SHOP = """
            name: shop
            sources:
              sales:
                key: [id]
                columns:
                  id: bigint
                  unit price: decimal(12, 2) NOT NULL
            tables:
              fact: {from: sales, group: facts}
            """;

    private static Pipeline parse(String text) {
        return Pipeline.parse(Path.of("shop.yaml"), text, Map.of("URL", "jdbc:x: {y} # $1"));
    }

    @Test
    void readsSourcesGroupsAndUnits() {
        Pipeline pipeline = parse(
                SHOP + "groups: {facts: {every: 1.5s, max_rows: 5_000}}\nengine: {memory: 64MiB, policy: round-robin}");
        assertThat(pipeline.sources().get(0).spec().schema())
                .isEqualTo(Schema.parse("id: bigint not null", "unit price: decimal(12,2) not null"));
        assertThat(pipeline.groups()).containsExactly(new GroupSpec("facts", 1, Duration.ofMillis(1_500), 5_000));
        assertThat(pipeline.engine().memoryBytes()).isEqualTo(64 << 20);
        assertThat(pipeline.engine().policy()).isEqualTo(EngineSettings.Policy.ROUND_ROBIN);
    }

    @Test
    void variablesAreFilledInAfterParsingAndOnlyWhenNeeded() {
        WarehouseSettings warehouse = parse(
                        SHOP + "warehouse:\n  url: ${URL}\n  user: ${WHO:-etl} $${KEPT}\n  password: ${UNSET}")
                .warehouse();
        assertThat(warehouse.url()).contains(new Secret("jdbc:x: {y} # $1"));
        assertThat(warehouse.user()).contains("etl ${KEPT}");
        assertThatThrownBy(warehouse::password)
                .hasMessageStartingWith("shop.yaml:13:13: the variable UNSET is not set");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tables:       | tabels:                | 8:1: unknown key "tabels"; did you mean "tables"?
            id: bigint    | id: bigin              | 6:11: no type "bigin"; did you mean "bigint"?
            id: bigint    | id: decimal(40,2)      | 6:11: a decimal has 1 to 38 digits
            id: bigint    | id:                    | 6:10: expected a value, but found nothing
            id: bigint    | Unit Price: int        | 7:7: "unit price" repeats "Unit Price"
            id: bigint    | unit price: int        | 7:7: "unit price" is already given on line 6
            id: bigint    | _op: text              | 6:7: every source has _op already
            key: [id]     | key: [ip]              | 4:11: no column "ip" in sales; did you mean "id"?
            key: [id]     | key: [id               | 5:12: not valid YAML
            key: [id]     | format: {header: nope} | 4:22: "nope" is neither true nor false
            key: [id]     | key: [f(a,b)]          | 4:11: inside {...} or [...] a comma ends the value
            name: shop    | name: ../shop          | 1:7: "../shop" is not a usable name
            name: shop    | timezone: UTC          | 1:1: the key "name" is missing
            fact:         | freshet_x:             | 9:3: names that start with freshet_
            group: facts  | existing: keep         | 9:33: "keep" is not a choice here; choose from refuse, append, adopt
            """)
    void aMistakeIsNamedWithItsPlace(String right, String wrong, String message) {
        assertThatThrownBy(() -> parse(SHOP.replace(right, wrong)))
                .isInstanceOf(PipelineException.class)
                .hasMessageStartingWith("shop.yaml:" + message);
    }

    @Test
    void anAmountNeedsItsUnit() {
        assertThatThrownBy(() -> parse(SHOP + "groups: {facts: {every: 50}}"))
                .hasMessageContaining("\"50\" is not a duration such as 50ms");
    }

    @Test
    void nestingAndAliasesAreBounded() {
        assertThatThrownBy(() -> parse("a: " + "[".repeat(100_000))).hasMessageContaining("nest more than 32 deep");
        StringBuilder laughs = new StringBuilder("a0: &a0 [x, x]\n");
        for (int i = 1; i < 30; i++) {
            laughs.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
        }
        assertThatThrownBy(() -> parse(laughs.toString())).hasMessageContaining("counting what aliases repeat");
        assertThatThrownBy(() -> parse("a: &a [*a]")).hasMessageContaining("no anchor");
    }

    @Test
    void aFileAsWindowsSavesItReadsTheSame(@TempDir Path folder) throws IOException {
        String windows = SHOP.replace("\n", "\r\n");
        for (byte[] bytes : List.of(("\uFEFF" + windows).getBytes(UTF_8), windows.getBytes(UTF_16))) {
            Pipeline pipeline = Pipeline.read(Files.write(folder.resolve("shop.yaml"), bytes), Map.of());
            assertThat(pipeline.sources().get(0).spec())
                    .isEqualTo(parse(SHOP).sources().get(0).spec());
        }
    }

    @Test
    void aDamagedFileGivesAPlacedErrorOrAPipeline() {
        Random random = new Random(7);
        String marks = "{}[]:,-&*!|>'\"#?%@\\ \n\tx\0";
        for (int round = 0; round < 3_000; round++) {
            StringBuilder text = new StringBuilder(SHOP);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                text.setCharAt(random.nextInt(text.length()), marks.charAt(random.nextInt(marks.length())));
            }
            Throwable thrown = catchThrowable(() -> parse(text.toString()));
            if (thrown != null) {
                assertThat(thrown)
                        .as(text.toString())
                        .isInstanceOf(PipelineException.class)
                        .hasMessageNotContaining("\n");
            }
        }
    }
}
