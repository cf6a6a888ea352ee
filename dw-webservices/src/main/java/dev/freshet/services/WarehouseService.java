package dev.freshet.services;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.type.Times;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ResultCodec;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.Freshness;
import dev.freshet.warehouse.RefreshRequest;
import dev.freshet.warehouse.ResultSink;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.part.SpillBuffer;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.LoadTarget;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import javax.xml.stream.XMLStreamException;

/** The service for what spans tables: claims, commits, views, queries and remodeling. */
final class WarehouseService implements SoapService {
    /** The memory for the results of all queries together. What does not fit spills to disk. */
    private static final int RESULT_MEMORY_BYTES = 4 << 20;

    private final LoadTarget target;
    private final Warehouse warehouse;
    private final RemodelingService remodeling;
    private final Path scratch;
    private final Semaphore freeResultBytes = new Semaphore(RESULT_MEMORY_BYTES);

    WarehouseService(LoadTarget target, Warehouse warehouse, RemodelingService remodeling, Path scratch) {
        this.remodeling = remodeling;
        this.target = target;
        this.warehouse = warehouse;
        this.scratch = scratch;
    }

    @Override
    public ServiceName name() {
        return ServiceName.WAREHOUSE;
    }

    @Override
    public WsdlDocument wsdl() {
        return WsdlDocument.ofWarehouse();
    }

    @Override
    public Call read(PayloadReader request) throws XMLStreamException, IOException {
        return switch (request.root()) {
            case "claim" -> claim(request);
            case "commit" -> commit(request);
            case "refresh" -> refresh(request);
            case "publish" -> publish(request);
            case "query" -> {
                String sql = request.text("sql");
                yield new Reading("queryResponse", sink -> warehouse.query(sql, sink));
            }
            case "rejects" -> new Reading("rejectsResponse", warehouse::rejects);
            case "newestRejects" -> new Reading("newestRejectsResponse", warehouse::newestRejects);
            case "remodel" -> remodel(request);
            default -> throw SoapService.unknown(request, wsdl().operations());
        };
    }

    private Call claim(PayloadReader request) throws XMLStreamException {
        String pipeline = request.text("pipeline");
        String group = request.text("group");
        String logId = request.text("logId");
        long logEnd = request.number("logEnd");
        Map<String, Long> tables = new LinkedHashMap<>();
        while (request.isAt("table")) {
            request.enter("table");
            tables.put(request.text("name"), request.number("fingerprint"));
            request.leave();
        }
        return () -> {
            Claim claim = target.claim(new ClaimRequest(pipeline, group, logId, logEnd, tables));
            return new PayloadWriter(name(), "claimResponse")
                    .number("fence", claim.fence())
                    .number("position", claim.position())
                    .number("stagedMicros", claim.stagedMicros());
        };
    }

    private Call commit(PayloadReader request) throws XMLStreamException {
        String group = request.text("group");
        String logId = request.text("logId");
        long from = request.number("from");
        long to = request.number("to");
        if (to <= from) {
            throw PayloadReader.mistake("\"to\" must be greater than \"from\"");
        }
        Commit commit = new Commit(group, logId, from, to, request.number("fence"), request.number("stagedMicros"));
        Map<String, Integer> parts = new LinkedHashMap<>();
        while (request.isAt("table")) {
            request.enter("table");
            parts.put(request.text("name"), request.integer("parts", 0));
            request.leave();
        }
        return () -> {
            Optional<CommitResult> result = target.commit(commit, parts);
            CommitResult done = result.orElse(CommitResult.NOTHING_REFUSED);
            PayloadWriter reply = new PayloadWriter(name(), "commitResponse")
                    .flag("partsMissing", result.isEmpty())
                    .number("refusedRows", done.refusedRows());
            done.refusedByPosition()
                    .forEach((position, rows) -> reply.start("refused")
                            .number("position", position)
                            .number("rows", rows)
                            .end());
            return reply;
        };
    }

    private Call refresh(PayloadReader request) throws XMLStreamException {
        RefreshRequest refresh = new RefreshRequest(
                request.text("view"),
                request.text("definition"),
                request.text("group"),
                request.text("logId"),
                request.number("fence"));
        return () -> new PayloadWriter(name(), "refreshResponse")
                .flag("changed", warehouse.views().refresh(refresh));
    }

    private Call publish(PayloadReader request) throws XMLStreamException {
        Map<String, Freshness> freshness = new LinkedHashMap<>();
        while (request.isAt("table")) {
            request.enter("table");
            freshness.put(
                    request.text("name"),
                    new Freshness(
                            request.number("freshMicros"),
                            request.isAt("waitsFor") ? Optional.of(request.text("waitsFor")) : Optional.empty()));
            request.leave();
        }
        if (freshness.values().stream()
                .map(Freshness::micros)
                .anyMatch(micros -> micros < Times.MIN_MICROS || micros > Times.MAX_MICROS)) {
            throw PayloadReader.mistake("\"freshMicros\" must lie in the years 1 to 9999");
        }
        return () -> {
            warehouse.views().publish(freshness);
            return new PayloadWriter(name(), "publishResponse");
        };
    }

    private Call remodel(PayloadReader request) throws XMLStreamException, IOException {
        remodeling.requirePipeline(request.text("pipeline"));
        String action = request.text("action");
        ByteReader arguments = new ByteReader(request.binary("arguments").readAllBytes());
        if (action.equals("read")) {
            // A whole table must be readable whatever its size, so only the disk limits its copy.
            return new Reading("remodelResponse", Long.MAX_VALUE, sink -> remodeling.read(arguments, sink));
        }
        return () -> {
            byte[] result = remodeling.run(action, arguments);
            return new PayloadWriter(name(), "remodelResponse")
                    .binary("result", () -> new ByteArrayInputStream(result));
        };
    }

    /**
     * A query. Its result is spooled before any is sent, so that a failure is a proper fault and a slow reader holds no
     * database connection.
     */
    private final class Reading implements Call {
        private final SpillBuffer spool = new SpillBuffer(scratch, freeResultBytes);
        private final String response;
        private final long maxBytes;
        private final Consumer<ResultSink> query;

        Reading(String response, Consumer<ResultSink> query) {
            this(response, ResultCodec.MAX_RESULT_BYTES, query);
        }

        Reading(String response, long maxBytes, Consumer<ResultSink> query) {
            this.maxBytes = maxBytes;
            this.response = response;
            this.query = query;
        }

        @Override
        public PayloadWriter run() {
            ResultCodec.write(query, spool, maxBytes);
            return new PayloadWriter(name(), response).binary("result", spool::stream);
        }

        @Override
        public void close() {
            spool.close();
        }
    }
}
