package dev.freshet.cli.authoring;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.freshet.cli.console.ExitCode;
import dev.freshet.cli.console.Terminal;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.yaml.StepSyntax;
import dev.freshet.engine.yaml.YamlFrontEnd;
import dev.freshet.pipeline.sections.PipelineSchema;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "schema", description = "Prints the pipeline file's JSON Schema, for editors.")
public final class SchemaCommand implements Callable<Integer> {
    private final Terminal terminal;

    public SchemaCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws JsonProcessingException {
        PipelineSchema schema = new PipelineSchema();
        for (StepSyntax kind : new YamlFrontEnd(Plan.customKinds()).syntaxes()) {
            schema.addStep(kind.name(), kind.form(), kind.meaning());
        }
        JsonMapper json = JsonMapper.builder()
                .enable(SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .build();
        terminal.outWriter().println(json.writeValueAsString(schema.toJson()));
        return ExitCode.DONE;
    }
}
