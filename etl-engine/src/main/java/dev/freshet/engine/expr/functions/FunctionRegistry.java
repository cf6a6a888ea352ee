package dev.freshet.engine.expr.functions;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.Messages;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Finds every function by its name. */
public final class FunctionRegistry {
    private static final Set<String> UNREPEATABLE = Set.of(
            "now",
            "today",
            "sysdate",
            "getdate",
            "curdate",
            "curtime",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "utc_timestamp",
            "random",
            "rand",
            "uuid",
            "gen_random_uuid");

    private static final Map<String, SqlFunction> BY_NAME = byName(List.of(
            ConditionalFunctions.FUNCTIONS,
            NumberFunctions.FUNCTIONS,
            TextSlices.FUNCTIONS,
            TextMeasures.FUNCTIONS,
            TextEdits.FUNCTIONS,
            RegexFunctions.FUNCTIONS,
            JsonFunctions.FUNCTIONS,
            TimeFields.FIELDS,
            TimeFields.FUNCTIONS,
            TimeFunctions.FUNCTIONS));

    private FunctionRegistry() {}

    public static Set<String> names() {
        return BY_NAME.keySet();
    }

    public static SqlFunction named(String name, int offset) {
        SqlFunction function = BY_NAME.get(name);
        if (function != null) {
            return function;
        }
        refuseUnrepeatable(name, offset);
        throw new ExpressionException(
                offset, "no function " + Messages.quote(name) + Messages.suggestion(name, names()));
    }

    public static TypedNode call(String name, ZoneId zone, int offset, TypedNode... arguments) {
        return named(name, offset).call(List.of(arguments), zone, offset);
    }

    public static void refuseUnrepeatable(String name, int offset) {
        if (UNREPEATABLE.contains(name)) {
            throw new ExpressionException(
                    offset,
                    name + " is not allowed, as results must be repeatable when the log is replayed;"
                            + " _source_time holds the time of the change");
        }
    }

    private static Map<String, SqlFunction> byName(List<List<SqlFunction>> subjects) {
        Map<String, SqlFunction> byName = new TreeMap<>();
        for (List<SqlFunction> subject : subjects) {
            for (SqlFunction function : subject) {
                for (String name : function.names()) {
                    if (byName.put(name, function) != null) {
                        throw new IllegalStateException(name + " is declared twice");
                    }
                }
            }
        }
        return Collections.unmodifiableMap(byName);
    }
}
