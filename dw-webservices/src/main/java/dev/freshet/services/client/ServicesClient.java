package dev.freshet.services.client;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ResultCodec;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.PartId;
import dev.freshet.warehouse.protocol.WarehouseClient;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls the table services. Any number of loaders and threads may share one; it needs no closing. */
public final class ServicesClient implements WarehouseClient {
    private static final int LARGE_PART_BYTES = 256 << 10;

    private final SoapCaller caller;

    /**
     * A client of the services at an address such as {@code http://127.0.0.1:7421}. It connects at its first call.
     *
     * @param tls from {@link Tls#client}; null to trust what the JDK trusts
     */
    public ServicesClient(URI address, @Nullable SSLContext tls, @Nullable Secret token) {
        this(address, tls, token, null);
    }

    /**
     * The same for a client that may share a data folder with the services.
     *
     * @param ownerTokenFile where services on this machine leave the token that they make at each start. It serves
     *     where there is no {@code token}, and is never sent to another machine
     */
    public ServicesClient(
            URI address, @Nullable SSLContext tls, @Nullable Secret token, @Nullable Path ownerTokenFile) {
        this.caller = new SoapCaller(address, tls, token, ownerTokenFile);
    }

    @Override
    public Claim claim(ClaimRequest claim) {
        PayloadWriter request = new PayloadWriter(ServiceName.WAREHOUSE, "claim")
                .text("pipeline", claim.pipeline())
                .text("group", claim.group())
                .text("logId", claim.logId())
                .number("logEnd", claim.logEnd());
        claim.tables()
                .forEach((table, fingerprint) -> request.start("table")
                        .text("name", table)
                        .number("fingerprint", fingerprint)
                        .end());
        return caller.call(
                ServiceName.WAREHOUSE,
                request,
                SoapCaller.Mode.TRANSACTION,
                reply -> new Claim(reply.number("fence"), reply.number("position"), reply.number("stagedMicros")));
    }

    @Override
    public void stage(PartId id, PendingPart pending) {
        byte[] part = pending.encoded();
        ServiceName table = ServiceName.ofTable(id.table());
        PayloadWriter request = new PayloadWriter(table, "stage")
                .text("group", id.group())
                .number("fence", id.fence())
                .number("from", id.from())
                .number("number", id.number())
                .binary("part", () -> new ByteArrayInputStream(part));
        SoapCaller.Mode mode = part.length < LARGE_PART_BYTES ? SoapCaller.Mode.STAGE : SoapCaller.Mode.STAGE_LARGE;
        caller.call(table, request, mode, PayloadReader::root);
    }

    @Override
    public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
        PayloadWriter request = new PayloadWriter(ServiceName.WAREHOUSE, "commit")
                .text("group", commit.group())
                .text("logId", commit.logId())
                .number("from", commit.from())
                .number("to", commit.to())
                .number("fence", commit.fence())
                .number("stagedMicros", commit.stagedMicros());
        parts.forEach((table, count) -> request.start("table")
                .text("name", table)
                .number("parts", count)
                .end());
        return caller.call(ServiceName.WAREHOUSE, request, SoapCaller.Mode.TRANSACTION, reply -> {
            boolean partsMissing = reply.flag("partsMissing");
            var unusedTotal = reply.number("refusedRows");
            Map<Long, Long> refused = new HashMap<>();
            while (reply.isAt("refused")) {
                reply.enter("refused");
                refused.put(reply.number("position"), reply.number("rows"));
                reply.leave();
            }
            return partsMissing ? Optional.empty() : Optional.of(new CommitResult(refused));
        });
    }

    @Override
    public boolean refresh(RefreshRequest refresh) {
        PayloadWriter request = new PayloadWriter(ServiceName.WAREHOUSE, "refresh")
                .text("view", refresh.view())
                .text("definition", refresh.definition())
                .text("group", refresh.group())
                .text("logId", refresh.logId())
                .number("fence", refresh.fence());
        return caller.call(ServiceName.WAREHOUSE, request, SoapCaller.Mode.TRANSACTION, reply -> reply.flag("changed"));
    }

    @Override
    public void publish(Map<String, Freshness> freshness) {
        PayloadWriter request = new PayloadWriter(ServiceName.WAREHOUSE, "publish");
        freshness.forEach((table, fresh) -> {
            request.start("table").text("name", table).number("freshMicros", fresh.micros());
            fresh.waitsFor().ifPresent(source -> request.text("waitsFor", source));
            request.end();
        });
        caller.call(ServiceName.WAREHOUSE, request, SoapCaller.Mode.TRANSACTION, PayloadReader::root);
    }

    @Override
    public void query(String sql, ResultSink sink) {
        if (sql.chars().anyMatch(c -> (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c >= 0xFFFE)) {
            throw new FreshetException(
                    Fault.USAGE, "the query holds a control character; write it with chr() or char()");
        }
        read(new PayloadWriter(ServiceName.WAREHOUSE, "query").text("sql", sql), sink);
    }

    @Override
    public void rejects(ResultSink sink) {
        read(new PayloadWriter(ServiceName.WAREHOUSE, "rejects"), sink);
    }

    @Override
    public void newestRejects(ResultSink sink) {
        read(new PayloadWriter(ServiceName.WAREHOUSE, "newestRejects"), sink);
    }

    /** Changes the warehouse's tables. Of the settings it uses only the pipeline's name, tables and views. */
    public RemoteRemodeling remodeling(DatabaseSettings contents) {
        return new RemoteRemodeling(caller, contents);
    }

    private void read(PayloadWriter request, ResultSink sink) {
        caller.call(ServiceName.WAREHOUSE, request, SoapCaller.Mode.QUERY, reply -> {
            try (InputStream result = reply.binary("result")) {
                ResultCodec.read(result, sink);
            }
            return sink;
        });
    }
}
