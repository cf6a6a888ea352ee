package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT_OR_BYTES;

import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** The functions that measure, search and hash text. */
final class TextMeasures {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("length char_length character_length", TextMeasures::length, TEXT_OR_BYTES),
            function("octet_length", TextMeasures::octetLength, TEXT_OR_BYTES),
            function("strpos instr", call -> call.total(Type.INT, TextMeasures::position), TEXT, TEXT),
            function(
                    "position",
                    call -> FunctionRegistry.call(
                            "strpos", call.zone(), call.offset(), call.argument(1), call.argument(0)),
                    TEXT,
                    TEXT),
            function("contains", call -> call.total(Type.BOOLEAN, TextMeasures::contains), TEXT, TEXT),
            function("starts_with", call -> call.total(Type.BOOLEAN, TextMeasures::startsWith), TEXT, TEXT),
            function("ends_with", call -> call.total(Type.BOOLEAN, TextMeasures::endsWith), TEXT, TEXT),
            function("md5", call -> hash(call, "MD5"), TEXT_OR_BYTES),
            function("sha256", call -> hash(call, "SHA-256"), TEXT_OR_BYTES));

    private TextMeasures() {}

    private static TypedNode length(BoundCall call) {
        return call.type(0).isText()
                ? call.total(Type.INT, (in, row, out) -> out.putLong(Utf8Text.characters(in[0], row)))
                : octetLength(call);
    }

    private static TypedNode octetLength(BoundCall call) {
        return call.total(Type.INT, (in, row, out) -> out.putLong(Utf8Text.byteCount(in[0], row)));
    }

    private static void position(Column[] in, int row, ColumnBuilder out) {
        int at = Utf8Text.find(in[0], in[1], row, in[0].start(row));
        out.putLong(at < 0 ? 0 : Utf8.length(in[0].bytes(), in[0].start(row), at) + 1);
    }

    private static void contains(Column[] in, int row, ColumnBuilder out) {
        out.putLong(Utf8Text.find(in[0], in[1], row, in[0].start(row)) >= 0 ? 1 : 0);
    }

    private static void startsWith(Column[] in, int row, ColumnBuilder out) {
        out.putLong(Utf8Text.holdsAt(in[0], in[1], row, in[0].start(row)) ? 1 : 0);
    }

    private static void endsWith(Column[] in, int row, ColumnBuilder out) {
        out.putLong(Utf8Text.holdsAt(in[0], in[1], row, in[0].end(row) - Utf8Text.byteCount(in[1], row)) ? 1 : 0);
    }

    private static TypedNode hash(BoundCall call, String algorithm) {
        return call.perPack(Type.varchar(2 * digest(algorithm).getDigestLength()), false, () -> {
            MessageDigest digest = digest(algorithm);
            return (in, row, out) -> {
                digest.update(in[0].bytes(), in[0].start(row), Utf8Text.byteCount(in[0], row));
                out.appendString(HexFormat.of().formatHex(digest.digest()));
            };
        });
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this JVM lacks " + algorithm, e);
        }
    }
}
