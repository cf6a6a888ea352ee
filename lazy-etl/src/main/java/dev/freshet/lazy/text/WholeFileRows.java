package dev.freshet.lazy.text;

import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.format.Packs;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of a file that is all one record, since no place inside it can be found without reading up to there. */
final class WholeFileRows implements Packs {
    static final Schema RECORDS = Schema.parse("record_offset: bigint", "record_length: bigint");

    private final Path file;
    private final Schema data;
    private final Schema schema;
    private final ChangeReader reader;

    /** Those of the data's columns that are not among the file's own are NULL. */
    WholeFileRows(Path file, FileFormat format, Schema own, Schema data) throws IOException {
        this.file = file;
        this.data = data;
        List<Field> fields = new ArrayList<>(data.fields());
        // No file's column can have this name.
        fields.add(0, new Field("", Type.BIGINT, true));
        this.schema = new Schema(fields);
        var settings = ReadSettings.of(new SourceSpec("files", own, List.of()), format, ZoneOffset.UTC);
        this.reader = reading(file, () -> ChangeReader.open(file, settings));
    }

    static RowPack outline(Path file) throws IOException {
        return new PackBuilder(RECORDS, 1).add(0L, Files.size(file)).build();
    }

    /** Freshet's readers put the file's name before their reason, and do not tell damage from other trouble. */
    static <T> T reading(Path file, Supplier<T> work) throws IOException {
        try {
            return work.get();
        } catch (FreshetException e) {
            Files.newByteChannel(file).close();
            String name = Messages.printable(file.toString()) + ": ";
            int at = e.getMessage().indexOf(name);
            throw new DamagedFileException(e.getMessage().substring(at < 0 ? 0 : at + name.length()));
        }
    }

    /** Reads to the end, and returns how many bytes the rows take. */
    long measure() throws IOException {
        long bytes = 0;
        for (RowPack pack = next(); pack != null; pack = next()) {
            for (Column column : pack.columns().subList(1, schema.size())) {
                bytes += (long) Long.BYTES * pack.size();
                for (int row = 0; column.type().isVariableWidth() && row < pack.size(); row++) {
                    bytes += column.isNull(row) ? 0 : column.end(row) - column.start(row);
                }
            }
        }
        return bytes;
    }

    @Override
    public @Nullable RowPack next() throws IOException {
        Changes changes =
                reading(file, () -> Optional.ofNullable(reader.next())).orElse(null);
        if (changes == null) {
            return null;
        } else if (!changes.unreadable().isEmpty()) {
            UnreadableRow row = changes.unreadable().get(0);
            throw new DamagedFileException("line " + row.line() + ": " + row.reason());
        }
        RowPack rows = changes.rows();
        List<Column> columns = new ArrayList<>(List.of(Column.constant(Type.BIGINT, 0L, rows.size())));
        for (Field field : data.fields()) {
            columns.add(
                    rows.schema().has(field.name())
                            ? rows.column(field.name())
                            : Column.nulls(field.type(), rows.size()));
        }
        return RowPack.of(schema, columns, rows.size());
    }

    @Override
    public void close() {
        reader.close();
    }
}
