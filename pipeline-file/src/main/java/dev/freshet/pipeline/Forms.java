package dev.freshet.pipeline;

import java.util.List;
import java.util.Map;

/** The forms other than {@link Keys}. */
final class Forms {
    private static final Map<String, Object> VARIABLE = Map.of("type", "string", "pattern", "\\$\\{");

    private Forms() {}

    record Value(Map<String, Object> jsonSchema) implements Form {
        static Value orVariable(Map<String, Object> schema) {
            return new Value(Map.of("anyOf", List.of(schema, VARIABLE)));
        }

        @Override
        public void check(Setting setting) {
            setting.requireSingle();
        }
    }

    record ListOf(Form item) implements Form {
        @Override
        public void check(Setting setting) {
            for (Setting each : setting.items()) {
                item.check(each);
            }
        }

        @Override
        public Map<String, Object> jsonSchema() {
            Map<String, Object> list = Map.of("type", "array", "items", item.jsonSchema());
            Form lone = item instanceof Either either ? either.other() : item;
            return lone instanceof Value ? Map.of("anyOf", List.of(list, lone.jsonSchema())) : list;
        }
    }

    record Named(Form value, boolean ordered) implements Form {
        @Override
        public void check(Setting setting) {
            for (Setting.Entry entry : setting.entries()) {
                value.check(entry.value());
            }
        }

        @Override
        public Map<String, Object> jsonSchema() {
            return Map.of("type", List.of("object", "null"), "additionalProperties", value.jsonSchema());
        }
    }

    record Either(Form mapping, Form other) implements Form {
        @Override
        public void check(Setting setting) {
            (setting.isMapping() ? mapping : other).check(setting);
        }

        @Override
        public Map<String, Object> jsonSchema() {
            return Map.of("anyOf", List.of(mapping.jsonSchema(), other.jsonSchema()));
        }
    }

    record CheckedElsewhere(Map<String, Object> jsonSchema) implements Form {
        @Override
        public void check(Setting setting) {}
    }
}
