package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.WHOLE;

import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.type.BadValueException;
import java.util.List;

/** The functions that give a part of their text, and so keep its type. */
final class TextSlices {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("substring substr", TextSlices::substring, TEXT, WHOLE).optionally(WHOLE),
            function("left", call -> call.total(call.type(0), TextSlices::left), TEXT, WHOLE),
            function("right", call -> call.total(call.type(0), TextSlices::right), TEXT, WHOLE),
            function("trim", call -> trim(call, true, true), TEXT).optionally(TEXT),
            function("ltrim", call -> trim(call, true, false), TEXT).optionally(TEXT),
            function("rtrim", call -> trim(call, false, true), TEXT).optionally(TEXT),
            function("split_part", call -> call.total(call.type(0), TextSlices::splitPart), TEXT, TEXT, WHOLE));

    private TextSlices() {}

    private static TypedNode substring(BoundCall call) {
        boolean lengthMayBeNegative = call.has(2)
                && !(call.argument(2).hasValue() && call.argument(2).value().getLong(0) >= 0);
        return call.strict(call.type(0), lengthMayBeNegative, (in, row, out) -> {
            long start = in[1].getLong(row);
            long length = in.length > 2 ? in[2].getLong(row) : Long.MAX_VALUE;
            if (length < 0) {
                throw new BadValueException("a substring cannot have the length " + length);
            }
            long first = start < 0 ? Utf8Text.characters(in[0], row) + start : start - 1;
            // What lies before the text counts towards the length.
            long inText = in.length > 2 && first < 0 ? length + first : length;
            int from = Utf8Text.offset(in[0], row, first);
            out.putBytes(in[0].bytes(), from, Utf8Text.skip(in[0].bytes(), from, in[0].end(row), inText));
        });
    }

    private static void left(Column[] in, int row, ColumnBuilder out) {
        long count = in[1].getLong(row);
        long kept = count < 0 ? Utf8Text.characters(in[0], row) + count : count;
        out.putBytes(in[0].bytes(), in[0].start(row), Utf8Text.offset(in[0], row, kept));
    }

    private static void right(Column[] in, int row, ColumnBuilder out) {
        long count = Math.max(in[1].getLong(row), -Long.MAX_VALUE);
        long dropped = count < 0 ? -count : Utf8Text.characters(in[0], row) - count;
        out.putBytes(in[0].bytes(), Utf8Text.offset(in[0], row, dropped), in[0].end(row));
    }

    private static TypedNode trim(BoundCall call, boolean leading, boolean trailing) {
        return call.total(call.type(0), (in, row, out) -> {
            byte[] bytes = in[0].bytes();
            int from = in[0].start(row);
            int to = in[0].end(row);
            while (leading && from < to && isTrimmed(in, row, from)) {
                from = Utf8Text.skip(bytes, from, to, 1);
            }
            while (trailing && from < to && isTrimmed(in, row, Utf8Text.previous(bytes, to))) {
                to = Utf8Text.previous(bytes, to);
            }
            out.putBytes(bytes, from, to);
        });
    }

    private static boolean isTrimmed(Column[] in, int row, int at) {
        byte[] bytes = in[0].bytes();
        if (in.length == 1) {
            return bytes[at] == ' ';
        }
        int end = Utf8Text.skip(bytes, at, in[0].end(row), 1);
        return Utf8Text.find(in[1].bytes(), in[1].start(row), in[1].end(row), bytes, at, end) >= 0;
    }

    private static void splitPart(Column[] in, int row, ColumnBuilder out) {
        Column text = in[0];
        int step = Utf8Text.byteCount(in[1], row);
        int parts = 1;
        for (int at = partEnd(in, row, text.start(row)); at < text.end(row); at = partEnd(in, row, at + step)) {
            parts++;
        }
        long number = in[2].getLong(row);
        long wanted = number < 0 ? parts + 1 + number : number;
        if (wanted < 1 || wanted > parts) {
            out.appendString("");
            return;
        }
        int from = text.start(row);
        for (int part = 1; part < wanted; part++) {
            from = partEnd(in, row, from) + step;
        }
        out.putBytes(text.bytes(), from, partEnd(in, row, from));
    }

    private static int partEnd(Column[] in, int row, int from) {
        int separator = Utf8Text.byteCount(in[1], row) == 0 ? -1 : Utf8Text.find(in[0], in[1], row, from);
        return separator < 0 ? in[0].end(row) : separator;
    }
}
