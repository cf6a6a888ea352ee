package dev.freshet.lazy.mseed;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.format.Packs;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** miniSEED, known by its content. Each byte of a text record is a sample with no value. */
public final class MiniSeedFormat implements Format {
    private static final Schema RECORDS = Schema.parse(
            "record_offset: bigint",
            "record_length: bigint",
            "network: text",
            "station: text",
            "location: text",
            "channel: text",
            "quality: text",
            "version: int",
            "encoding: text",
            "start_time: timestamp",
            "end_time: timestamp",
            "sample_rate: double",
            "sample_count: int");
    private static final Schema OUTLINE = Schema.parse(
            "record_offset: bigint",
            "record_length: bigint",
            "version: int",
            "start_time: timestamp",
            "end_time: timestamp",
            "sample_rate: double",
            "sample_count: int",
            "label: bigint");
    private static final Schema DATA = Schema.parse("sample_time: timestamp", "sample_value: double");
    private static final Schema ROWS =
            Schema.parse("record_offset: bigint", "sample_time: timestamp", "sample_value: double");
    private static final int SAMPLE_BYTES = 16;

    @Override
    public String name() {
        return "mseed";
    }

    @Override
    public Schema recordColumns() {
        return RECORDS;
    }

    @Override
    public List<String> sharedColumns() {
        return List.of("network", "station", "location", "channel");
    }

    @Override
    public Optional<Axis> axis() {
        return Optional.of(new Axis("sample_time", "start_time", "end_time"));
    }

    @Override
    public Schema dataColumns(List<Schema> ofFiles) {
        return DATA;
    }

    @Override
    public Optional<RowPack> outline(Path file, Labels labels) throws IOException {
        try (SeedRecordReader reader = new SeedRecordReader(file)) {
            if (!reader.startsWithRecord()) {
                return Optional.empty();
            }
            PackBuilder records = new PackBuilder(OUTLINE);
            SeedHeader labelled = null;
            long label = 0;
            for (SeedHeader header = reader.next(); header != null; header = reader.next()) {
                if (labelled == null || !header.hasTextsOf(labelled)) {
                    labelled = header;
                    label = labels.of(header.texts());
                }
                add(reader.offset(), header, label, records);
            }
            return Optional.of(records.lend());
        }
    }

    @Override
    public long check(Path file, Schema data) throws IOException {
        try (SeedRecordReader reader = new SeedRecordReader(file)) {
            long samples = 0;
            for (SeedHeader header = reader.next(); header != null; header = reader.next()) {
                reader.check(header);
                samples += header.samples();
            }
            return samples * SAMPLE_BYTES;
        }
    }

    @Override
    public Packs extract(Path file, Schema data, long[] offsets) throws IOException {
        return new Samples(new SeedRecordReader(file), offsets);
    }

    private static void add(long offset, SeedHeader header, long label, PackBuilder records) {
        records.column(0).putLong(offset);
        records.column(1).putLong(header.length());
        records.column(2).putLong(header.version());
        records.column(3).putLong(header.microsOf(0, 0));
        records.column(4).putLong(header.microsOf(Math.max(0, header.samples() - 1), header.periodNanos()));
        records.column(5).putLong(Double.doubleToLongBits(header.rate()));
        records.column(6).putLong(header.samples());
        records.column(7).putLong(label);
        records.endRow();
    }

    /** Reads the samples of the chosen records, one pack for each record. */
    private static final class Samples implements Packs {
        private final SeedRecordReader reader;
        private final long[] offsets;
        private int done;

        Samples(SeedRecordReader reader, long[] offsets) {
            this.reader = reader;
            this.offsets = offsets;
        }

        @Override
        public @Nullable RowPack next() throws IOException {
            if (done == offsets.length) {
                return null;
            }
            long offset = offsets[done++];
            SeedHeader header = reader.at(offset);
            int count = header.samples();
            long[] values = reader.values(header);
            long[] times = new long[count];
            double periodNanos = header.periodNanos();
            for (int i = 0; i < count; i++) {
                times[i] = header.microsOf(i, periodNanos);
            }
            List<Column> columns = List.of(
                    Column.constant(Type.BIGINT, offset, count),
                    Column.ofLongs(Type.TIMESTAMP, times, null),
                    header.encoding() == SampleEncoding.TEXT
                            ? Column.nulls(Type.DOUBLE, count)
                            : Column.ofLongs(Type.DOUBLE, Arrays.copyOf(values, count), null));
            return RowPack.of(ROWS, columns, count);
        }

        @Override
        public void close() throws IOException {
            reader.close();
        }
    }
}
