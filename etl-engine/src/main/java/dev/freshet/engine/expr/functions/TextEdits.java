package dev.freshet.engine.expr.functions;

import static dev.freshet.engine.expr.functions.SqlFunction.function;
import static dev.freshet.engine.expr.typed.ParameterType.PRINTED;
import static dev.freshet.engine.expr.typed.ParameterType.TEXT;
import static dev.freshet.engine.expr.typed.ParameterType.WHOLE;

import dev.freshet.engine.expr.typed.CanonicalSql;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.engine.expr.vector.NullMasks;
import dev.freshet.engine.expr.vector.RowFunction;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.time.ZoneId;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The functions that make new text. Each checks that its result is not too large before it takes the memory. */
public final class TextEdits {
    static final List<SqlFunction> FUNCTIONS = List.of(
            function("lower lcase", call -> changeCase(call, Character::toLowerCase), TEXT),
            function("upper ucase", call -> changeCase(call, Character::toUpperCase), TEXT),
            function("reverse", call -> edit(call, call.type(0), false, TextEdits::reverse), TEXT),
            function("replace", call -> edit(call, Type.TEXT, true, TextEdits::replace), TEXT, TEXT, TEXT),
            function("repeat", call -> edit(call, Type.TEXT, true, TextEdits::repeat), TEXT, WHOLE),
            function("lpad", call -> pad(call, true), PRINTED, WHOLE).optionally(TEXT),
            function("rpad", call -> pad(call, false), PRINTED, WHOLE).optionally(TEXT),
            function("concat", call -> join(call, false), PRINTED).repeating(),
            function("concat_ws", call -> join(call, true), TEXT, PRINTED).repeating());

    /** Writes one row's result, which is valid UTF-8, to an empty buffer. */
    @FunctionalInterface
    private interface Edit {
        void write(Column[] in, int row, ByteWriter out);

        default RowFunction buffered() {
            ByteWriter buffer = new ByteWriter();
            return (in, row, out) -> {
                write(in, row, buffer.clear());
                out.putBytes(buffer.array(), 0, buffer.size());
            };
        }
    }

    private TextEdits() {}

    /** The operator {@code ||}, which unlike {@code concat} is NULL where either side is. */
    public static TypedNode concatenate(TypedNode left, TypedNode right, ZoneId zone, int offset) {
        List<TypedNode> sides = List.of(PRINTED.accept(left, "||", zone), PRINTED.accept(right, "||", zone));
        Edit both = (in, row, out) -> {
            append(in[0], row, out);
            append(in[1], row, out);
        };
        return edit(new BoundCall("||", sides, zone, offset), Type.TEXT, true, both)
                .written(CanonicalSql.infix(left, "||", right, CanonicalSql.Precedence.CONCATENATION), offset);
    }

    private static TypedNode edit(BoundCall call, Type type, boolean canFail, Edit edit) {
        return call.perPack(type, canFail, edit::buffered);
    }

    private static void append(Column text, int row, ByteWriter out) {
        append(text.bytes(), text.start(row), text.end(row), out);
    }

    private static void append(byte[] bytes, int from, int to, ByteWriter out) {
        Utf8Text.checkSize(out.size() + to - from);
        out.write(bytes, from, to);
    }

    /**
     * Changes case character by character, so that the length stays the same and the machine's locale does not matter.
     */
    private static TypedNode changeCase(BoundCall call, IntUnaryOperator change) {
        boolean mayOutgrowRow = Utf8Text.mostBytes(call.type(0)) >= Limits.MAX_ROW_BYTES;
        return edit(call, call.type(0), mayOutgrowRow, (in, row, out) -> changeCase(in[0], row, change, out));
    }

    private static void changeCase(Column text, int row, IntUnaryOperator change, ByteWriter out) {
        byte[] bytes = text.bytes();
        if (Utf8.isAscii(bytes, text.start(row), text.end(row))) {
            for (int at = text.start(row); at < text.end(row); at++) {
                out.writeByte(change.applyAsInt(bytes[at]));
            }
        } else {
            int[] changed = text.getString(row).codePoints().map(change).toArray();
            out.write(new String(changed, 0, changed.length));
            Utf8Text.checkSize(out.size());
        }
    }

    private static void reverse(Column[] in, int row, ByteWriter out) {
        byte[] bytes = in[0].bytes();
        for (int end = in[0].end(row); end > in[0].start(row); end = Utf8Text.previous(bytes, end)) {
            out.write(bytes, Utf8Text.previous(bytes, end), end);
        }
    }

    private static void replace(Column[] in, int row, ByteWriter out) {
        int step = Utf8Text.byteCount(in[1], row);
        int from = in[0].start(row);
        for (int at = Utf8Text.find(in[0], in[1], row, from);
                at >= 0 && step > 0;
                at = Utf8Text.find(in[0], in[1], row, from)) {
            append(in[0].bytes(), from, at, out);
            append(in[2], row, out);
            from = at + step;
        }
        append(in[0].bytes(), from, in[0].end(row), out);
    }

    private static void repeat(Column[] in, int row, ByteWriter out) {
        double size = (double) Utf8Text.byteCount(in[0], row) * in[1].getLong(row);
        Utf8Text.checkSize(size);
        while (out.size() < size) {
            append(in[0], row, out);
        }
    }

    private static TypedNode pad(BoundCall call, boolean before) {
        BoundCall full = call.has(2)
                ? call
                : call.with(
                        List.of(call.argument(0), call.argument(1), TypedNode.literal(Type.TEXT, " ", call.offset())));
        return edit(full, Type.TEXT, true, (in, row, out) -> {
            long length = Math.max(0, in[1].getLong(row));
            long missing = length - Utf8Text.characters(in[0], row);
            fill(in[2], row, before ? missing : 0, out);
            append(in[0].bytes(), in[0].start(row), Utf8Text.offset(in[0], row, length), out);
            fill(in[2], row, before ? 0 : missing, out);
        });
    }

    private static void fill(Column filler, int row, long characters, ByteWriter out) {
        int step = Utf8Text.characters(filler, row);
        if (characters > 0 && step == 0) {
            throw new BadValueException("cannot pad with empty text");
        }
        Utf8Text.checkSize((double) characters);
        for (long left = characters; left > 0; left -= step) {
            append(filler.bytes(), filler.start(row), Utf8Text.offset(filler, row, left), out);
        }
    }

    /** Joins the arguments that are not NULL. With a separator, which comes first, it is NULL where that is. */
    private static TypedNode join(BoundCall call, boolean separated) {
        Edit join = (in, row, out) -> {
            boolean first = true;
            for (int i = separated ? 1 : 0; i < in.length; i++) {
                if (!in[i].isNull(row)) {
                    if (separated && !first) {
                        append(in[0], row, out);
                    }
                    append(in[i], row, out);
                    first = false;
                }
            }
        };
        return call.written(TypedNode.of(
                Type.TEXT, separated && call.argument(0).nullable(), true, call.arguments(), rows -> {
                    Column[] in = call.evaluate(rows);
                    return join.buffered().except(separated ? NullMasks.inAny(in[0]) : null, Type.TEXT, rows, in);
                }));
    }
}
