package dev.freshet.services;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.SpecCodec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.jdbc.JdbcRemodeling;
import dev.freshet.warehouse.part.PartBuffer;
import dev.freshet.warehouse.part.PartCodec;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Carries out the actions that a {@code RemoteRemodeling} sends. Each opens the database for itself, so between calls
 * nothing is held but the parts that wait to fill a shadow table.
 */
final class RemodelingService implements AutoCloseable {
    private final DatabaseSettings settings;
    private final Path scratch;
    private final BiConsumer<List<TableSpec>, List<ViewSpec>> serve;
    private final List<PendingPart> shadowParts = new ArrayList<>();
    private @Nullable PartBuffer shadowBuffer;

    RemodelingService(DatabaseSettings settings, Path scratch, BiConsumer<List<TableSpec>, List<ViewSpec>> serve) {
        this.settings = settings;
        this.scratch = scratch;
        this.serve = serve;
    }

    void requirePipeline(String pipeline) {
        WarehouseTarget.requireSamePipeline(settings.pipeline(), pipeline);
    }

    void read(ByteReader arguments, ResultSink sink) {
        TableSpec table = SpecCodec.readTable(arguments);
        try (JdbcRemodeling warehouse = new JdbcRemodeling(settings)) {
            warehouse.read(table, sink);
        }
    }

    /** Returns the action's result, which for most is empty. */
    byte[] run(String action, ByteReader in) {
        ByteWriter result = new ByteWriter();
        switch (action) {
            case "serve" -> serve.accept(in.readList(SpecCodec::readTable), in.readList(SpecCodec::readView));
            case "stageShadow" -> stageShadow(SpecCodec.readTable(in), in.readInt(), in.readSized());
            default -> {
                try (Remodeling warehouse = new JdbcRemodeling(settings)) {
                    remodel(warehouse, action, in, result);
                }
            }
        }
        return result.toByteArray();
    }

    @Override
    public synchronized void close() {
        shadowParts.clear();
        if (shadowBuffer != null) {
            shadowBuffer.close();
            shadowBuffer = null;
        }
    }

    private void remodel(Remodeling warehouse, String action, ByteReader in, ByteWriter result) {
        switch (action) {
            case "holdsRows" -> result.writeBoolean(warehouse.holdsRows(SpecCodec.readTable(in)));
            case "restoreKeys" -> warehouse.restoreKeys(SpecCodec.readTable(in));
            case "excuseLoss" -> warehouse.excuseLoss(SpecCodec.readTable(in));
            case "createShadow" ->
                warehouse.createShadow(
                        SpecCodec.readTable(in),
                        in.readList(SpecCodec::readTable).stream().findFirst(),
                        in.readBoolean(),
                        in.readBoolean());
            case "fillShadow" -> fillShadow(warehouse, SpecCodec.readTable(in), in.readInt());
            case "dropShadow" -> warehouse.dropShadow(in.readString());
            case "alter" -> warehouse.alter(SpecCodec.readTable(in), SpecCodec.readTable(in));
            case "validateNew" -> warehouse.validateNew(SpecCodec.readTable(in));
            case "settle" -> warehouse.settle(Remodeling.Settlement.read(in));
            case "claims" -> result.writeList(warehouse.claims(), (out, claim) -> claim.write(out));
            case "forgetLog" -> warehouse.forgetLog(in.readList(Claim::read));
            case "reclaim" -> warehouse.reclaim(in.readList(ByteReader::readString));
            default -> throw PayloadReader.mistake("no action " + quote(action) + "; run one release at both ends");
        }
    }

    /** Parts wait on disk. The first part of an attempt drops any that an interrupted attempt has left. */
    private synchronized void stageShadow(TableSpec table, int number, byte[] part) {
        if (number == 0 || shadowBuffer == null) {
            close();
            shadowBuffer = new PartBuffer(scratch, new Semaphore(0));
        }
        requireStaged(number);
        shadowParts.add(shadowBuffer.keep(part, new PartCodec(table)));
    }

    /** The parts are dropped whatever happens, so a request that arrives twice cannot write them twice. */
    private synchronized void fillShadow(Remodeling warehouse, TableSpec table, int count) {
        try {
            requireStaged(count);
            warehouse.fillShadow(
                    table, () -> shadowParts.stream().map(PendingPart::decoded).iterator());
        } finally {
            close();
        }
    }

    private void requireStaged(int count) {
        if (shadowParts.size() != count) {
            throw new WarehouseException(
                    WarehouseException.Kind.OUTAGE,
                    "the table services were interrupted while a table was being filled; run this again");
        }
    }
}
