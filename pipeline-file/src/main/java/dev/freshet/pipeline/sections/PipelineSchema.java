package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Keys;
import java.util.LinkedHashMap;
import java.util.Map;

/** The JSON Schema of the pipeline file, made from the forms that the file is checked against. */
public final class PipelineSchema {
    private Keys step = Form.keys().required("from", Form.names(), "The source or step to read; for a union, several.");

    public void addStep(String name, Form settings, String meaning) {
        step = step.optional(name, settings, meaning);
    }

    /** The schema, as maps and lists. */
    public Map<String, Object> toJson() {
        Map<String, Object> oneOperation = new LinkedHashMap<>(step.jsonSchema());
        oneOperation.put("minProperties", 2);
        oneOperation.put("maxProperties", 2);
        Map<String, Object> schema = new LinkedHashMap<>(
                PipelineReader.form(Form.checkedElsewhere(oneOperation)).jsonSchema());
        schema.put("$schema", "http://json-schema.org/draft-07/schema#");
        schema.put("title", "Freshet pipeline");
        return schema;
    }
}
