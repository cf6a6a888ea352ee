package dev.freshet.formats.infer;

import dev.freshet.formats.ReadSettings;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;

/**
 * A source that is known to read certain files.
 *
 * @param key empty unless the files hold updates or deletes, which need one
 * @param warnings what the user should check, a line each
 */
public record InferredSource(
        String name, List<InferredColumn> columns, List<String> key, FileFormat format, List<String> warnings) {
    /** The remark gives an example, or the reason for the type. */
    public record InferredColumn(String name, Type type, String remark) {
        static final String EMPTY = "empty in every row, so its type is unknown";

        public boolean isEmpty() {
            return remark.equals(EMPTY);
        }
    }

    /** Reads files that are {@linkplain SurveyedFile#isLike alike} to their ends, at least twice. */
    public static InferredSource of(String name, List<SurveyedFile> files) {
        InferredSource guess = new SourceSurvey(files).guess(name);
        SettledDialect dialect = SettledDialect.of(files, guess);
        if (dialect.dialect().equals(guess.format().dialect())) {
            return new TrialLoad(files).mended(guess);
        }
        // The rows are others under this dialect. Each round settles one more of its settings, so the rounds end.
        InferredSource source = of(
                name, files.stream().map(file -> file.under(dialect.dialect())).toList());
        List<String> warnings = Stream.concat(dialect.doubt().stream(), source.warnings.stream())
                .toList();
        return new InferredSource(name, source.columns, source.key, source.format, warnings);
    }

    /** What the rows that were surveyed suggest. No trial shows that it reads them. */
    public static InferredSource guess(String name, SurveyedFile file) {
        return new SourceSurvey(List.of(file)).guess(name);
    }

    /** The column that is likeliest to identify a row. */
    public String likelyKey() {
        return SourceSurvey.likelyKey(columns.stream().map(InferredColumn::name).toList());
    }

    ReadSettings settings() {
        return ReadSettings.of(spec(), format, ZoneOffset.UTC);
    }

    private SourceSpec spec() {
        List<Field> fields = columns.stream()
                .map(column -> new Field(column.name(), column.type(), !key.contains(column.name())))
                .toList();
        return new SourceSpec(name, new Schema(fields), key);
    }
}
