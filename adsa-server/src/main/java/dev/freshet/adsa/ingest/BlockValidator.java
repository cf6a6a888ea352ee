package dev.freshet.adsa.ingest;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Keeps one connection's blocks out of the log if they would stop the engine, or lose a column. Single values are the
 * engine's to check.
 */
final class BlockValidator {
    private static final int MOST_SHAPES_PER_SOURCE = 4;

    /** All of a change's form that decides whether a plan can take it. */
    private record Shape(String source, Schema columns, boolean snapshot) {}

    private final ChangesCodec codec;
    private final Set<Shape> accepted = new HashSet<>();
    private Map<String, SourceSpec> sources;
    private boolean forgotShapes;

    BlockValidator(Map<String, SourceSpec> sources, ChangesCodec codec) {
        this.sources = sources;
        this.codec = codec;
    }

    void check(byte[] bytes, String sender, Predicate<String> writable) {
        Block block = BlockCodec.read(new ByteReader(bytes), codec);
        if (!block.header().sender().equals(sender)) {
            throw new DamagedBytesException("a block bears another sender's name");
        }
        for (Changes changes : block.changes()) {
            Shape shape = new Shape(
                    changes.source(),
                    changes.rows().schema(),
                    changes.snapshot().isPresent());
            if (!accepted.contains(shape)) {
                check(shape, writable);
                if (accepted.size() >= MOST_SHAPES_PER_SOURCE * sources.size()) {
                    accepted.clear();
                    forgotShapes = true;
                }
                accepted.add(shape);
            }
        }
    }

    /** Goes on under another plan's sources, and throws unless they would have taken every block so far. */
    void replan(Map<String, SourceSpec> changed, Predicate<String> writable) {
        sources = changed;
        if (forgotShapes) {
            throw refusal("its blocks must be checked again");
        }
        accepted.forEach(shape -> check(shape, writable));
    }

    private void check(Shape shape, Predicate<String> writable) {
        SourceSpec source = source(shape.source(), writable);
        if (shape.snapshot()) {
            Snapshot.requireKeyed(source);
        }
        requireColumns(source, shape.columns());
    }

    private SourceSpec source(String name, Predicate<String> writable) {
        SourceSpec source = sources.get(name);
        if (source == null) {
            List<String> open = sources.keySet().stream().filter(writable).toList();
            throw refusal("the pipeline has no source " + Messages.quote(name) + Messages.suggestion(name, open));
        } else if (!writable.test(name)) {
            throw refusal("its token may not write " + Messages.quote(name) + "; add that to the token's sources");
        }
        return source;
    }

    private static void requireColumns(SourceSpec source, Schema sent) {
        String place = "source " + Messages.quote(source.name());
        for (String column : sent.names()) {
            if (!source.schema().has(column)) {
                throw refusal(place + " has no column " + Messages.quote(column)
                        + Messages.suggestion(column, source.schema().names()));
            }
        }
        for (Field field : source.schema().fields()) {
            if ((!field.nullable() || source.key().contains(field.name())) && !sent.has(field.name())) {
                throw refusal(place + " needs column " + Messages.quote(field.name())
                        + ", which cannot be NULL; send it, or let it be NULL in the pipeline");
            }
        }
    }

    private static FreshetException refusal(String reason) {
        return new FreshetException(Fault.USAGE, reason);
    }
}
