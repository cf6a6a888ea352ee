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
            return item instanceof Value ? Map.of("anyOf", List.of(list, item.jsonSchema())) : list;
        }
    }

    record Named(Form value) implements Form {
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

    record ListOrNamed(Form value) implements Form {
        @Override
        public void check(Setting setting) {
            (setting.isMapping() ? new Named(value) : new ListOf(value)).check(setting);
        }

        @Override
        public Map<String, Object> jsonSchema() {
            return Map.of("anyOf", List.of(new ListOf(value).jsonSchema(), new Named(value).jsonSchema()));
        }
    }

    record CheckedElsewhere(Map<String, Object> jsonSchema) implements Form {
        @Override
        public void check(Setting setting) {}
    }
}
