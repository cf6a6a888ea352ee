package dev.freshet.lazy.text;

import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.format.Packs;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Records that one COBOL copybook describes. Such files bear no mark, so this takes whatever other formats leave. */
public final class CopybookFileFormat implements Format {
    private static final Pattern DOCUMENTS = Pattern.compile("(?i)(readme|licen[cs]e).*|.*\\.(md|cpy|cbl|cob|json)");

    private final Path copybook;
    private final FileFormat format;
    private final Schema columns;

    /**
     * @param fixed what the copybook describes
     * @param encoding if null, it is detected from each file
     */
    public CopybookFileFormat(Path copybook, FixedFormat fixed, @Nullable Charset encoding) {
        this.copybook = copybook;
        this.format = FileFormat.of(fixed, encoding);
        this.columns =
                new Schema(fixed.layout().columns().stream().map(Field::orNull).toList());
    }

    @Override
    public String name() {
        return "copybook";
    }

    @Override
    public String settings() {
        return format.toString();
    }

    @Override
    public List<Path> ownFiles() {
        return List.of(copybook);
    }

    @Override
    public Schema recordColumns() {
        return WholeFileRows.RECORDS;
    }

    @Override
    public Schema dataColumns(List<Schema> ofFiles) {
        return columns;
    }

    @Override
    public Optional<RowPack> outline(Path file, Labels labels) throws IOException {
        boolean isDocument =
                DOCUMENTS.matcher(String.valueOf(file.getFileName())).matches();
        return isDocument ? Optional.empty() : Optional.of(WholeFileRows.outline(file));
    }

    @Override
    public long check(Path file, Schema data) throws IOException {
        try (WholeFileRows rows = new WholeFileRows(file, format, columns, data)) {
            return rows.measure();
        }
    }

    @Override
    public Packs extract(Path file, Schema data, long[] offsets) throws IOException {
        return new WholeFileRows(file, format, columns, data);
    }
}
