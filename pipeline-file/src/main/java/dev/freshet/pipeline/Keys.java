package dev.freshet.pipeline;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The form of a mapping with fixed keys. Each key has a meaning, which editors show. It is immutable. */
public final class Keys implements Form {
    record Key(String name, Form form, String meaning, boolean required) {}

    private final List<Key> keys;
    private final boolean holdsSecrets;

    Keys(List<Key> keys, boolean holdsSecrets) {
        this.keys = keys;
        this.holdsSecrets = holdsSecrets;
    }

    public Keys required(String name, Form form, String meaning) {
        return with(new Key(name, form, meaning, true));
    }

    public Keys optional(String name, Form form, String meaning) {
        return with(new Key(name, form, meaning, false));
    }

    /** Errors will not quote an unknown key that may be part of a secret. */
    public Keys holdingSecrets() {
        return new Keys(keys, true);
    }

    @Override
    public void check(Setting setting) {
        String[] names = keys.stream().map(Key::name).toArray(String[]::new);
        Setting mapping = holdsSecrets ? setting.withKeysBesideSecrets(names) : setting.withKeys(names);
        for (Key key : keys) {
            if (key.required() || mapping.find(key.name()).isPresent()) {
                key.form().check(mapping.get(key.name()));
            }
        }
    }

    @Override
    public Map<String, Object> jsonSchema() {
        Map<String, Object> properties = new LinkedHashMap<>();
        for (Key key : keys) {
            Map<String, Object> property = new LinkedHashMap<>(key.form().jsonSchema());
            property.put("description", key.meaning());
            properties.put(key.name(), property);
        }
        List<String> required =
                keys.stream().filter(Key::required).map(Key::name).toList();
        return Map.of(
                "type",
                required.isEmpty() ? List.of("object", "null") : "object",
                "properties",
                properties,
                "required",
                required,
                "additionalProperties",
                false);
    }

    Form formOf(String name) {
        return keys.stream()
                .filter(key -> key.name().equals(name))
                .map(Key::form)
                .findAny()
                .orElseGet(Form::anything);
    }

    private Keys with(Key key) {
        List<Key> more = new ArrayList<>(keys);
        more.add(key);
        return new Keys(more, holdsSecrets);
    }
}
