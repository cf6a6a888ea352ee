package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.freshet.engine.yaml.YamlFrontEnd;
import dev.freshet.pipeline.Form;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The JSON Schema, as an independent validator reads it, and completion, as bash runs it. */
class EditorSupportTest {
    private static final Path ROOT = Path.of(System.getProperty("freshet.root"));
    private static final SchemaRegistry VALIDATOR = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
    private static final String PRINTED = Invocation.of("schema").exitedWith(0).out();
    private static final Schema SCHEMA = VALIDATOR.getSchema(PRINTED);

    private static final String VALID = """
            name: p
            sources: {a: {columns: {t: timestamp}}}
            tables: {b: {from: a}}
            """;

    @TempDir
    Path folder;

    /** The example of a step of one's own fits only the schema that is printed with its jar on the class path. */
    static List<Path> pipelines() throws IOException {
        try (Stream<Path> examples = Files.walk(ROOT.resolve("examples"));
                Stream<Path> cases = Files.walk(ROOT.resolve("cli/src/test/resources/cases"))) {
            return Stream.of(examples, cases, Stream.of(ROOT.resolve("docker/pipeline.yaml")))
                    .flatMap(files -> files)
                    .filter(file -> file.toString().endsWith(".yaml"))
                    .filter(file -> !file.endsWith("own-step/pipeline.yaml"))
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("pipelines")
    void everyExampleAndCaseFitsTheSchema(Path pipeline) throws IOException {
        assertThat(SCHEMA.validate(Files.readString(pipeline), InputFormat.YAML))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "colour: red",
                "log: {max_sise: 1GiB}",
                "log: {max_size: 12}",
                "engine: {policy: fastest}",
                "engine: {workers: many}",
                "security: {senders: {till: {token: x}}}",
                "steps: {s: {from: a}}",
                "steps: {s: {from: a, filtr: 'true'}}",
                "steps: {s: {from: a, filter: 'true', select: [t]}}",
                "steps: {s: {from: a, filter: [x]}}",
                "steps: {s: {from: a, aggregate: {window: {time: t, size: 5m, late: 1s}}}}",
                "tests: {t: {given: {a: [{t: [1]}]}, rejects: 0}}"
            })
    void theSchemaAndTheReaderRefuseTheSameMistakes(String mistake) throws IOException {
        assertThat(SCHEMA.validate(VALID + mistake, InputFormat.YAML)).isNotEmpty();
        validate(VALID + mistake).failedWith(2);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "steps:",
                "engine: {workers: '${WORKERS:-2}', memory: 1.5 MiB, policy: '${POLICY:-round-robin}'}",
                "steps: {s: {from: [a], select: t}}",
                "tests: {t: {given: [{a: a.csv}, {a: [{t: null}]}], rejects: 0}}"
            })
    void theSchemaAndTheReaderAllowTheSameShorthands(String shorthand) throws IOException {
        assertThat(SCHEMA.validate(VALID + shorthand, InputFormat.YAML)).isEmpty();
        validate(VALID + shorthand).exitedWith(0);
    }

    @Test
    void theSchemaIsValidAndLeavesNoBuiltInStepOpen() {
        Schema draft = VALIDATOR.getSchema(SchemaLocation.of(SpecificationVersion.DRAFT_7.getDialectId()));

        assertThat(draft.validate(PRINTED, InputFormat.JSON)).isEmpty();
        assertThat(new YamlFrontEnd(List.of()).syntaxes())
                .allSatisfy(kind -> assertThat(kind.form()).isNotEqualTo(Form.anything()));
    }

    @ParameterizedTest
    @CsvSource({"vali, validate", "load p.yaml --data, --data-dir"})
    void bashCompletesCommandsAndOptions(String typed, String offered) throws IOException {
        Path script = Files.writeString(
                folder.resolve("completion"),
                Invocation.of("completion").exitedWith(0).out());
        String pressTab = """
                source "$0"; COMP_WORDS=(freshet "$@"); COMP_CWORD=$#; COMP_LINE="freshet $*"
                _complete_freshet 2>/dev/null; echo "${COMPREPLY[@]}"
                """;

        Process bash =
                new ProcessBuilder(Invocation.words("bash", "-c", pressTab, script, List.of(typed.split(" ")))).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(offered);
    }

    private Invocation validate(String text) throws IOException {
        return Invocation.of("validate", Files.writeString(folder.resolve("p.yaml"), text));
    }
}
