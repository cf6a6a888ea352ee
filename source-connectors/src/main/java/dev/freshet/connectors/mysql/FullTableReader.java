package dev.freshet.connectors.mysql;

import dev.freshet.connectors.mysql.rows.RowConverter;
import dev.freshet.connectors.mysql.rows.RowImage;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Op;
import dev.freshet.records.spec.SourceSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** Reads all of a source's table, by {@linkplain KeyRanges ranges of keys} where it has an index on them. It needs no binlog. */
public final class FullTableReader {
    private static final int BLOCK_ROWS = 4_096;
    private static final int BLOCK_BYTES = 2 << 20;

    private final ServerAddress address;
    private final TableName name;
    private final SourceSpec source;
    private final ZoneId zone;

    public FullTableReader(LiveSource.MySql settings, SourceSpec source, ZoneId zone) {
        this.address = ServerAddress.of(settings);
        this.name = MySqlConnector.tableName(settings, source, address);
        this.source = source;
        this.zone = zone;
    }

    public String name() {
        return name.toString();
    }

    public void read(Consumer<Changes> sink) throws InterruptedException {
        try (SourceServer server = SourceServer.connect(address)) {
            SourceTable table = SourceTable.describe(server, name, source);
            RowConverter converter = new RowConverter(table, zone);
            ChangesBuilder block = new ChangesBuilder(source.name(), name(), source.schema());
            Consumer<RowImage> rows = row -> {
                converter.add(row, Op.INSERT, ChangesBuilder.UNKNOWN, block);
                if (block.size() >= BLOCK_ROWS || block.sizeInBytes() >= BLOCK_BYTES) {
                    sink.accept(block.build());
                }
            };
            if (table.rangeKey().isEmpty()) {
                server.stream(table.select(), row -> rows.accept(RowImage.of(row, table)));
            } else {
                KeyRanges ranges = new KeyRanges(server);
                KeyRanges.Range range = new KeyRanges.Range(List.of(), List.of(), false);
                while (!range.isLast()) {
                    range = ranges.after(table, range.lastKey());
                    range.rows().forEach(rows);
                }
            }
            sink.accept(block.build());
        }
    }
}
