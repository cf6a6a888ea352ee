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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Keeps out of the log what would stop the engine, or lose a column. Single values are the engine's to check. */
final class BlockValidator {
    private final Map<String, SourceSpec> sources = new LinkedHashMap<>();
    private final Map<String, Schema> lastAccepted = new HashMap<>();
    private final ChangesCodec codec = new ChangesCodec();

    BlockValidator(List<SourceSpec> sources) {
        sources.forEach(source -> this.sources.put(source.name(), source));
    }

    void check(byte[] bytes, String sender, Predicate<String> writable) {
        Block block = BlockCodec.read(new ByteReader(bytes), codec);
        if (!block.header().sender().equals(sender)) {
            throw new DamagedBytesException("a block bears another sender's name");
        }
        for (Changes changes : block.changes()) {
            SourceSpec source = source(changes.source(), writable);
            changes.snapshot().ifPresent(part -> Snapshot.requireKeyed(source));
            Schema sent = changes.rows().schema();
            if (!sent.equals(lastAccepted.get(source.name()))) {
                requireColumns(source, sent);
                lastAccepted.put(source.name(), sent);
            }
        }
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
