package dev.freshet.services.client;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ResultCodec;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.services.soap.SpecCodec;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.part.PartCodec;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Remodels a warehouse through its table services. {@code RemodelingService} is the other end. */
public final class RemoteRemodeling implements Remodeling {
    private final SoapCaller caller;
    private final DatabaseSettings contents;

    RemoteRemodeling(SoapCaller caller, DatabaseSettings contents) {
        this.caller = caller;
        this.contents = contents;
    }

    /** Makes the services serve this plan's tables and views, in place of those that they were started with. */
    public void serveTables() {
        call(
                "serve",
                new ByteWriter()
                        .writeList(contents.tables(), SpecCodec::writeTable)
                        .writeList(contents.views(), SpecCodec::writeView));
    }

    @Override
    public boolean holdsRows(TableSpec table) {
        return call("holdsRows", about(table)).readBoolean();
    }

    @Override
    public void read(TableSpec table, Consumer<RowPack> sink) {
        caller.call(ServiceName.WAREHOUSE, request("read", about(table)), SoapCaller.Mode.QUERY, reply -> {
            try (InputStream result = reply.binary("result")) {
                ResultCodec.read(result, ResultSink.ofRows(sink));
            }
            return sink;
        });
    }

    @Override
    public void restoreKeys(TableSpec table) {
        call("restoreKeys", about(table));
    }

    @Override
    public void excuseLoss(TableSpec table) {
        call("excuseLoss", about(table));
    }

    @Override
    public void createShadow(TableSpec table, Optional<TableSpec> before, boolean keepsDefinition, boolean asked) {
        call(
                "createShadow",
                about(table)
                        .writeList(before.stream().toList(), SpecCodec::writeTable)
                        .writeBoolean(keepsDefinition)
                        .writeBoolean(asked));
    }

    /** The parts may not fit in one request, so they are staged one by one, and then written together. */
    @Override
    public void fillShadow(TableSpec table, Iterable<Part> parts) {
        PartCodec codec = new PartCodec(table);
        int count = 0;
        for (Part part : parts) {
            call("stageShadow", about(table).writeInt(count++).writeSized(codec.encode(part)));
        }
        if (count > 0) {
            call("fillShadow", about(table).writeInt(count));
        }
    }

    @Override
    public void dropShadow(String table) {
        call("dropShadow", new ByteWriter().writeString(table));
    }

    @Override
    public void alter(TableSpec before, TableSpec after) {
        ByteWriter arguments = about(before);
        SpecCodec.writeTable(arguments, after);
        call("alter", arguments);
    }

    @Override
    public void validateNew(TableSpec table) {
        call("validateNew", about(table));
    }

    @Override
    public void settle(Settlement settlement) {
        call("settle", settlement.write(new ByteWriter()));
        serveTables();
    }

    @Override
    public List<Claim> claims() {
        return call("claims", new ByteWriter()).readList(Claim::read);
    }

    @Override
    public void forgetLog(List<Claim> claims) {
        call("forgetLog", new ByteWriter().writeList(claims, (out, claim) -> claim.write(out)));
    }

    @Override
    public void reclaim(List<String> tables) {
        call("reclaim", new ByteWriter().writeList(tables, ByteWriter::writeString));
    }

    @Override
    public void close() {}

    private static ByteWriter about(TableSpec table) {
        ByteWriter arguments = new ByteWriter();
        SpecCodec.writeTable(arguments, table);
        return arguments;
    }

    private ByteReader call(String action, ByteWriter arguments) {
        return caller.call(ServiceName.WAREHOUSE, request(action, arguments), SoapCaller.Mode.QUERY, reply -> {
            try (InputStream result = reply.binary("result")) {
                return new ByteReader(result.readAllBytes());
            }
        });
    }

    private PayloadWriter request(String action, ByteWriter arguments) {
        return new PayloadWriter(ServiceName.WAREHOUSE, "remodel")
                .text("pipeline", contents.pipeline())
                .text("action", action)
                .binary("arguments", () -> new ByteArrayInputStream(arguments.array(), 0, arguments.size()));
    }
}
