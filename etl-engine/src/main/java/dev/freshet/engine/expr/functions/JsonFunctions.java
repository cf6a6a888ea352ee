package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.JSON;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;

import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.engine.json.JsonPath;
import dev.freshet.engine.json.StoredJson;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonStrings;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** The functions of SQL/JSON. Each looks at what a path finds in a value. */
final class JsonFunctions {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("json_value", call -> atPath(call, Type.TEXT, JsonFunctions::value), JSON, TEXT),
            function("json_query", call -> atPath(call, Type.JSON, () -> JsonFunctions::query), JSON, TEXT),
            function("json_exists", call -> atPath(call, Type.BOOLEAN, () -> JsonFunctions::exists), JSON, TEXT),
            function("json_array_length", call -> atPath(call, Type.INT, () -> JsonFunctions::length), JSON)
                    .optionally(TEXT));

    /** Appends the result for one row. */
    @FunctionalInterface
    private interface Reading {
        /**
         * Takes what {@link JsonPath#find} returned, which is negative unless there is just one value.
         *
         * @param limit where the row's JSON ends
         */
        void append(byte[] json, int found, int limit, ColumnBuilder out);
    }

    private JsonFunctions() {}

    private static TypedNode atPath(BoundCall call, Type type, Supplier<Reading> readings) {
        TypedNode pathText = call.has(1) ? call.argument(1) : TypedNode.literal(Type.TEXT, "$", call.offset());
        List<TypedNode> arguments = List.of(call.argument(0), pathText);
        Supplier<PatternArgument<JsonPath>> paths = PatternArgument.of(pathText, JsonPath::parse);
        TypedNode.Evaluator evaluator = rows -> {
            PatternArgument<JsonPath> path = paths.get();
            Reading reading = readings.get();
            RowFunction function = (in, row, out) -> {
                byte[] json = in[0].bytes();
                reading.append(json, path.get(in[1], row).find(json, in[0].start(row)), in[0].end(row), out);
            };
            return function.strictly(type, rows, call.with(arguments).evaluate(rows));
        };
        boolean nullable = !type.equals(Type.BOOLEAN) || arguments.stream().anyMatch(TypedNode::nullable);
        return call.written(TypedNode.of(type, nullable, !pathText.hasValue(), arguments, evaluator));
    }

    private static Reading value() {
        ByteWriter text = new ByteWriter();
        return (json, found, limit, out) -> {
            if (found < 0
                    || StoredJson.isNull(json, found)
                    || StoredJson.isArray(json, found)
                    || StoredJson.isObject(json, found)) {
                out.appendNull();
            } else if (StoredJson.isString(json, found)) {
                JsonStrings.unquote(json, found, text.clear());
                out.putBytes(text.array(), 0, text.size());
            } else {
                out.putBytes(json, found, StoredJson.end(json, found, limit));
            }
        };
    }

    private static void query(byte[] json, int found, int limit, ColumnBuilder out) {
        if (found < 0) {
            out.appendNull();
        } else {
            out.putBytes(json, found, StoredJson.end(json, found, limit));
        }
    }

    private static void exists(byte[] json, int found, int limit, ColumnBuilder out) {
        out.putLong(found == StoredJson.ABSENT ? 0 : 1);
    }

    private static void length(byte[] json, int found, int limit, ColumnBuilder out) {
        if (found < 0 || !StoredJson.isArray(json, found)) {
            out.appendNull();
        } else {
            out.putLong(StoredJson.length(json, found));
        }
    }
}
