package dev.freshet.lazy.text;

import dev.freshet.formats.infer.InferredSource;
import dev.freshet.formats.infer.SurveyedFile;
import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Labels;
import dev.freshet.lazy.format.Packs;
import dev.freshet.lazy.plan.DuckNames;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV or JSON Lines, known by extension. */
public final class TextFileFormat implements Format {
    public static final long ALL_ROWS = Long.MAX_VALUE;

    private static final int GLANCE_ROWS = 200;

    private final String name;
    private final Pattern fileNames;
    private final long sampleRows;
    private final @Nullable Charset encoding;

    private TextFileFormat(String name, String extensions, long sampleRows, @Nullable Charset encoding) {
        this.name = name;
        this.fileNames = Pattern.compile("(?i)\\.(" + extensions + ")(\\.gz)?$");
        this.sampleRows = sampleRows;
        this.encoding = encoding;
    }

    /**
     * CSV. The first {@code sampleRows} of each file decide the columns and their types. A file with a later row that
     * does not fit is left out.
     */
    public static Format csv(long sampleRows, @Nullable Charset encoding) {
        return new TextFileFormat("csv", "csv|tsv", sampleRows, encoding);
    }

    /** JSON Lines, whose columns are found as for {@link #csv}. */
    public static Format jsonLines(long sampleRows, @Nullable Charset encoding) {
        return new TextFileFormat("jsonl", "jsonl|ndjson", sampleRows, encoding);
    }

    @Override
    public String settings() {
        return name + sampleRows + " " + encoding;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema recordColumns() {
        return WholeFileRows.RECORDS;
    }

    @Override
    public Schema dataColumns(List<Schema> ofFiles) {
        return SchemaMerger.union(ofFiles);
    }

    @Override
    public Optional<RowPack> outline(Path file, Labels labels) throws IOException {
        if (!fileNames.matcher(file.toString()).find()) {
            return Optional.empty();
        }
        // This refuses what is no table at all.
        WholeFileRows.reading(file, () -> SurveyedFile.ofFirst(GLANCE_ROWS, file, encoding));
        return Optional.of(WholeFileRows.outline(file));
    }

    @Override
    public boolean hasOwnColumns() {
        return true;
    }

    @Override
    public Schema ownColumns(Path file) throws IOException {
        return columnsOf(WholeFileRows.reading(file, () -> {
            SurveyedFile sample = SurveyedFile.ofFirst(sampleRows, file, encoding);
            return sampleRows == ALL_ROWS
                    ? InferredSource.of(name, List.of(sample))
                    : InferredSource.guess(name, sample);
        }));
    }

    @Override
    public long check(Path file, Schema data) throws IOException {
        SurveyedFile whole = WholeFileRows.reading(file, () -> SurveyedFile.of(file, encoding));
        for (String column : whole.columns()) {
            if (data.names().stream().map(DuckNames::fold).noneMatch(DuckNames.fold(column)::equals)) {
                throw new DamagedFileException(
                        "only its later rows have " + Messages.quote(column) + "; raise --sample-rows");
            }
        }
        try (WholeFileRows rows = open(whole, data)) {
            return rows.measure();
        }
    }

    @Override
    public Packs extract(Path file, Schema data, long[] offsets) throws IOException {
        return open(WholeFileRows.reading(file, () -> SurveyedFile.of(file, encoding)), data);
    }

    private static WholeFileRows open(SurveyedFile file, Schema data) throws IOException {
        SourceSpec own = new SourceSpec("files", columnsIn(file, data), List.of());
        return new WholeFileRows(file.path(), file.settledFormat(own), own.schema(), data);
    }

    /** The columns that a file has, in the file's order, which matters where it has no header. */
    private static Schema columnsIn(SurveyedFile file, Schema data) {
        return new Schema(file.columns().stream()
                .flatMap(name -> data.fields().stream()
                        .filter(field -> DuckNames.fold(field.name()).equals(DuckNames.fold(name))))
                .toList());
    }

    private static Schema columnsOf(InferredSource source) {
        return new Schema(source.columns().stream()
                .map(column -> new Field(column.name(), column.isEmpty() ? SchemaMerger.UNSEEN : column.type(), true))
                .toList());
    }
}
