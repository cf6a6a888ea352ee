package dev.freshet.formats;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.pack.RowPack;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Whole records of a file, ready to be parsed. It is immutable, and needs neither its reader nor the file. */
public final class RecordChunk {
    private final String origin;
    private final ReadSettings settings;
    private final FileLayout layout;
    private final RecordBatch records;

    RecordChunk(String origin, ReadSettings settings, FileLayout layout, RecordBatch records) {
        this.origin = origin;
        this.settings = settings;
        this.layout = layout;
        this.records = records;
    }

    /** Whether a line end follows the last record. If not, a writer may not have finished it. */
    public boolean endsLine() {
        return records.endsLine();
    }

    /** Whether there is nothing but line ends. */
    public boolean isBlank() {
        return IntStream.range(0, records.count()).allMatch(record -> records.start(record) == records.end(record));
    }

    public Changes parse() {
        RowReader rows = new RowReader(settings, layout, records);
        rows.readAll();
        return rows.build(origin);
    }

    /** The keys of rows that {@link #parse} refused, where they can be trusted, as rows that are otherwise NULL. */
    public RowPack keysOf(List<UnreadableRow> refused) {
        Set<Long> lines = refused.stream().map(UnreadableRow::line).collect(Collectors.toSet());
        RowReader rows = new RowReader(settings.storingOnly(List.of()), layout, records);
        for (int record = 0; !lines.isEmpty() && record < records.count(); record++) {
            if (lines.contains(records.line(record))) {
                rows.readKey(record);
            }
        }
        return rows.build(origin).rows();
    }

    /** The records as unreadable rows, whatever they hold. */
    public Changes refuse(String reason) {
        RowReader rows = new RowReader(settings, layout, records);
        for (int record = 0; record < records.count(); record++) {
            rows.refuse(record, reason);
        }
        return rows.build(origin);
    }

    RecordBatch records() {
        return records;
    }
}
