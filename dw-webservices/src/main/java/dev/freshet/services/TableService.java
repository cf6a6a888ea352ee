package dev.freshet.services;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.PayloadWriter;
import dev.freshet.services.soap.ServiceName;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.protocol.PartId;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.io.IOException;
import java.time.ZoneId;
import javax.xml.stream.XMLStreamException;

/** The service of one table: it takes parts from the staging area and, if the table is open, typed rows from anyone. */
final class TableService implements SoapService {
    static final String APPEND = "append";
    static final int LONGEST_REQUEST_ID = 128;

    private final TableSpec table;
    private final ServiceName name;
    private final WarehouseTarget target;
    private final Warehouse warehouse;
    private final ZoneId zone;

    TableService(TableSpec table, WarehouseTarget target, Warehouse warehouse, ZoneId zone) {
        this.table = table;
        this.name = ServiceName.ofTable(table.name());
        this.target = target;
        this.warehouse = warehouse;
        this.zone = zone;
    }

    @Override
    public ServiceName name() {
        return name;
    }

    @Override
    public WsdlDocument wsdl() {
        return WsdlDocument.ofTable(table);
    }

    @Override
    public Call read(PayloadReader request) throws XMLStreamException, IOException {
        return switch (request.root()) {
            case "stage" -> stage(request);
            case APPEND -> append(request);
            default -> throw SoapService.unknown(request, wsdl().operations());
        };
    }

    private Call stage(PayloadReader request) throws XMLStreamException, IOException {
        PartId id = new PartId(
                table.name(),
                request.text("group"),
                request.number("fence"),
                request.number("from"),
                request.integer("number", 0));
        byte[] part = request.binary("part").readAllBytes();
        return () -> {
            target.stage(id, part);
            return new PayloadWriter(name, "stageResponse");
        };
    }

    private Call append(PayloadReader request) throws XMLStreamException {
        if (!table.open()) {
            throw PayloadReader.mistake("table " + quote(table.name())
                    + " takes rows only from its pipeline; say \"open: true\" there to let others add some");
        }
        String requestId = request.text("requestId");
        if (requestId.isEmpty() || requestId.codePointCount(0, requestId.length()) > LONGEST_REQUEST_ID) {
            throw PayloadReader.mistake("\"requestId\" must have 1 to " + LONGEST_REQUEST_ID + " characters");
        }
        RowPack rows = new TypedRows(table.schema(), zone).read(request);
        return () -> {
            boolean written = warehouse.append(table.name(), requestId, rows);
            return new PayloadWriter(name, "appendResponse")
                    .number("rows", written ? rows.size() : 0)
                    .flag("repeated", !written);
        };
    }
}
