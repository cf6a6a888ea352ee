package dev.freshet.engine.operators.lookup;

import dev.freshet.engine.expr.Casts;
import dev.freshet.engine.operators.dimension.DimensionStep;
import dev.freshet.engine.operators.dimension.MemberVersion;
import dev.freshet.engine.operators.join.JoinMatch;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Relayout;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The looked-up side: keeps a {@link LookupIndex} in step with that input's changes. */
final class LookupSide {
    /**
     * Which rows are listed, and under what.
     *
     * @param validity {@code valid_from} and {@code valid_to}, where they count
     * @param timed whether all versions are listed, rather than only the open ones
     */
    record Scope(JoinMatch.Side match, Optional<JoinMatch.Side> validity, boolean timed) {
        /** A step's rows; of one that has versions, the open ones, unless the match names a single version. */
        static Scope current(JoinMatch.Side match) {
            Optional<Type> time = timeType(match.input()).filter(type -> !match.isUnique());
            return new Scope(match, time.map(type -> validity(match.input(), type)), false);
        }

        static Scope versions(JoinMatch.Side match, Type time) {
            return new Scope(match, Optional.of(validity(match.input(), time)), true);
        }

        /** The type of a step's {@code valid_from} and {@code valid_to}, if it has them. */
        static Optional<Type> timeType(Input input) {
            Schema schema = input.schema();
            if (!schema.has(DimensionStep.VALID_FROM) || !schema.has(DimensionStep.VALID_TO)) {
                return Optional.empty();
            }
            return Casts.commonType(
                            schema.field(DimensionStep.VALID_FROM).type(),
                            schema.field(DimensionStep.VALID_TO).type())
                    .filter(Type::isTemporal);
        }

        List<String> columns() {
            return Stream.concat(match.columns().stream(), validity.stream().flatMap(side -> side.columns().stream()))
                    .toList();
        }

        private static JoinMatch.Side validity(Input input, Type time) {
            return new JoinMatch.Side(
                    input, List.of(DimensionStep.VALID_FROM, DimensionStep.VALID_TO), List.of(time, time));
        }
    }

    private final Scope scope;
    private final int[] keyColumns;
    private final int[] takenColumns;
    private final LookupIndex directory;
    private final ByteWriter scratch = new ByteWriter();

    LookupSide(Scope scope, List<String> taken, LookupIndex directory) {
        Input input = scope.match().input();
        this.scope = scope;
        this.keyColumns = input.schema().indexesOf(input.shape().key().orElse(List.of()));
        this.takenColumns = input.schema().indexesOf(taken);
        this.directory = directory;
    }

    int port() {
        return scope.match().input().port();
    }

    byte @Nullable [] find(byte[] match, long at) {
        return directory.find(match, at);
    }

    void reshape(Relayout values) {
        directory.reshape(values);
    }

    void update(RowPack rows) {
        Column[] matched = scope.match().values(rows);
        Column[] keys = rows.columns(keyColumns);
        Column[] taken = rows.columns(takenColumns);
        Column always = Column.nulls(Type.INSTANT, rows.size());
        Column[] valid = scope.validity().map(side -> side.values(rows)).orElse(new Column[] {always, always});
        for (int row = 0; row < rows.size(); row++) {
            byte[] match = JoinMatch.key(matched, row, scratch);
            if (match == null || !(scope.timed() || valid[1].isNull(row))) {
                continue;
            }
            LookupIndex.Listing listing = new LookupIndex.Listing(
                    match,
                    RowCodec.write(keys, row, scratch.clear()).toByteArray(),
                    RowCodec.write(taken, row, scratch.clear()).toByteArray(),
                    valid[0].isNull(row) ? MemberVersion.EVER : valid[0].getLong(row),
                    valid[1].isNull(row) ? MemberVersion.OPEN : valid[1].getLong(row));
            if (rows.isRetraction(row)) {
                directory.remove(listing);
            } else {
                directory.add(listing);
            }
        }
    }
}
