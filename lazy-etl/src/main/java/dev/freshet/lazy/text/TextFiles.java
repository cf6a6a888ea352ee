package dev.freshet.lazy.text;

import dev.freshet.formats.InferredSource;
import dev.freshet.formats.SurveyedFile;
import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.format.Packs;
import dev.freshet.lazy.plan.Names;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * CSV or JSON Lines, known by extension. A file's columns and types are guessed from its first rows, and widened when a
 * query first needs the file and the rest of it shows more.
 */
public final class TextFiles implements Format {
    public static final Format CSV = new TextFiles("csv", "csv|tsv");
    public static final Format JSON_LINES = new TextFiles("jsonl", "jsonl|ndjson");

    private static final int SAMPLE_ROWS = 200;

    private final String name;
    private final Pattern fileNames;

    private TextFiles(String name, String extensions) {
        this.name = name;
        this.fileNames = Pattern.compile("(?i)\\.(" + extensions + ")(\\.gz)?$");
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Schema recordColumns() {
        return Rows.RECORDS;
    }

    @Override
    public Schema dataColumns(List<Schema> ofFiles) {
        return Widening.union(ofFiles);
    }

    @Override
    public Optional<Outline> outline(Path file) throws IOException {
        if (!fileNames.matcher(file.toString()).find()) {
            return Optional.empty();
        }
        InferredSource guess =
                Rows.reading(file, () -> InferredSource.guess(name, SurveyedFile.ofFirst(SAMPLE_ROWS, file)));
        return Optional.of(Rows.outline(file, columnsOf(guess)));
    }

    @Override
    public Fit check(Path file, Schema data) throws IOException {
        SurveyedFile whole = Rows.reading(file, () -> SurveyedFile.of(file));
        if (ownColumns(whole, data).size() < whole.columns().size()) {
            return new NeedsColumns(inferred(whole));
        }
        try (Rows rows = open(whole, data)) {
            return new Fits(rows.measure());
        } catch (DamagedFileException misfit) {
            Schema needed = inferred(whole);
            if (Widening.union(List.of(data, needed)).equals(data)) {
                throw misfit;
            }
            return new NeedsColumns(needed);
        }
    }

    @Override
    public Packs extract(Path file, Schema data, long[] offsets) throws IOException {
        return open(Rows.reading(file, () -> SurveyedFile.of(file)), data);
    }

    private static Rows open(SurveyedFile file, Schema data) throws IOException {
        FileFormat format = new FileFormat(null, file.delimiter(), file.header(), null, null, null);
        return new Rows(file.path(), format, ownColumns(file, data), data);
    }

    /** In the file's order, which matters where it has no header. */
    private static Schema ownColumns(SurveyedFile file, Schema data) {
        return new Schema(file.columns().stream()
                .flatMap(name -> data.fields().stream()
                        .filter(field -> Names.fold(field.name()).equals(Names.fold(name))))
                .toList());
    }

    private Schema inferred(SurveyedFile whole) throws IOException {
        return columnsOf(Rows.reading(whole.path(), () -> InferredSource.of(name, List.of(whole))));
    }

    private static Schema columnsOf(InferredSource source) {
        return new Schema(source.columns().stream()
                .map(column -> new Field(column.name(), column.isEmpty() ? Widening.UNSEEN : column.type(), true))
                .toList());
    }
}
