package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Input;
import dev.freshet.engine.step.Keeping;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.Recalling;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows a dimension and the lookups that infer for it. It adds their placeholders, until real versions replace them. */
public final class InferredMembers implements Operator, Recalling, Adopting {
    private final SurrogateKeys surrogateKeys;
    private final PlaceholderRow placeholder;
    private final List<String> key;
    /** The surrogate key of each placeholder that shows, to its member's key. */
    private final State shown;

    private final int packSize;
    private final PackBuilder output;
    private final ByteWriter scratch = new ByteWriter();
    private long newMembers;
    private long added;

    private InferredMembers(SurrogateKeys surrogateKeys, List<String> key, OperatorContext context) {
        this.surrogateKeys = surrogateKeys;
        this.placeholder = new PlaceholderRow(context.schema(), key);
        this.key = key;
        this.shown = context.state("shown");
        this.packSize = context.packSize();
        this.output = new PackBuilder(context.schema());
    }

    public static Blueprint blueprint(Input dimension, List<String> key) {
        Blueprint.Shared numbers = SurrogateKeys.of(dimension.name());
        return Blueprint.over(dimension)
                .keeps(Keeping.KEYS)
                .paced(Pacing.IRREGULAR)
                .remembers("the inferred members", key)
                .shares(numbers.name(), numbers.form())
                .runs(context ->
                        new InferredMembers(new SurrogateKeys(context.sharedState(numbers.name())), key, context));
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        for (int row = 0; row < rows.size(); row++) {
            long surrogateKey = rows.column(0).getLong(row);
            byte[] member = rows.isRetraction(row) ? null : shown.get(bytesOf(surrogateKey));
            if (member != null) {
                shown.remove(bytesOf(surrogateKey));
                placeholder.put(surrogateKey, member, output, true, rows.cause(row));
            }
            output.putRow(rows, row);
        }
        out.emit(output.build());
    }

    @Override
    public void endPosition(Output out) {
        newMembers = surrogateKeys.takeNewCount();
        added = 0;
        if (hasMore()) {
            resume(out);
        }
    }

    @Override
    public boolean hasMore() {
        return added < newMembers;
    }

    @Override
    public void resume(Output out) {
        while (hasMore() && output.size() < packSize) {
            SurrogateKeys.Inferred inferred = surrogateKeys.removeNew(++added);
            shown.put(bytesOf(inferred.surrogateKey()), inferred.member());
            placeholder.put(inferred.surrogateKey(), inferred.member(), output, false, inferred.cause());
        }
        out.emit(output.build());
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        shown.forEach(entry -> {
            placeholder.put(new ByteReader(entry.key()).readUnsigned(), entry.value(), output, false, RowPack.NO_CAUSE);
            if (output.size() == packSize) {
                sink.accept(output.build());
            }
        });
        sink.accept(output.build());
    }

    @Override
    public boolean alsoPassesInput() {
        return true;
    }

    @Override
    public List<String> needs() {
        return Stream.concat(Stream.of(output.schema().field(0).name()), key.stream())
                .toList();
    }

    @Override
    public void adopt(Rows all, State unused) {
        all.forEach(rows -> {
            Column[] keys = rows.columns(rows.schema().indexesOf(key));
            IntStream.range(0, rows.size())
                    .filter(row -> isPlaceholder(rows, row))
                    .forEach(row -> {
                        byte[] member =
                                RowCodec.write(keys, row, scratch.clear()).toByteArray();
                        surrogateKeys.reserve(member, rows.column(0).getLong(row));
                        shown.put(bytesOf(rows.column(0).getLong(row)), member);
                    });
        });
    }

    @Override
    public RowPack asInput(RowPack rows) {
        return rows.select(IntStream.range(0, rows.size())
                .filter(row -> !isPlaceholder(rows, row))
                .toArray());
    }

    private boolean isPlaceholder(RowPack rows, int row) {
        return rows.column(0).getLong(row) > SurrogateKeys.NONE
                && AdoptedVersions.isOpen(rows, row)
                && rows.schema().names().stream()
                        .skip(1)
                        .filter(name -> !key.contains(name) && !name.equals(DimensionStep.IS_CURRENT))
                        .allMatch(name -> rows.column(name).isNull(row));
    }

    private byte[] bytesOf(long surrogateKey) {
        return scratch.clear().writeUnsigned(surrogateKey).toByteArray();
    }
}
