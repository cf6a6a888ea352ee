package dev.freshet.pipeline;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${NAME}</code> and <code>${NAME:-default}</code>; <code>$${NAME}</code> stays as text. */
final class VariableExpander {
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][A-Za-z0-9_]*)(?::-([^}]*))?}");

    /** Leaves all text as it is. */
    static final VariableExpander NONE = new VariableExpander(Map.of(), false);

    private final Map<String, String> environment;
    private final boolean fills;

    VariableExpander(Map<String, String> environment) {
        this(environment, true);
    }

    private VariableExpander(Map<String, String> environment, boolean fills) {
        this.fills = fills;
        this.environment = Map.copyOf(environment);
    }

    boolean canFill(String text) {
        return !fills
                || REFERENCE
                        .matcher(text)
                        .results()
                        .allMatch(reference -> !reference.group(1).isEmpty()
                                || reference.group(3) != null
                                || environment.containsKey(reference.group(2)));
    }

    String fill(String text, Place place) {
        if (!fills) {
            return text;
        }
        return REFERENCE.matcher(text).replaceAll(reference -> {
            if (!reference.group(1).isEmpty()) {
                return Matcher.quoteReplacement(reference.group().substring(1));
            }
            String name = reference.group(2);
            String fallback = reference.group(3);
            String value = environment.get(name);
            if (fallback != null && (value == null || value.isEmpty())) {
                return Matcher.quoteReplacement(fallback);
            } else if (value == null) {
                throw place.error(
                        "the variable " + name + " is not set; set it, or give a default as ${" + name + ":-value}");
            }
            return Matcher.quoteReplacement(value);
        });
    }
}
