package dev.freshet.formats.infer;

import dev.freshet.formats.FileLayout;
import dev.freshet.formats.OpenedFile;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.formats.input.FileContent;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordCutter;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.json.JsonLayout;
import dev.freshet.formats.parquet.ParquetColumn;
import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.formats.parquet.ParquetFile;
import dev.freshet.formats.values.ColumnNames;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.FileHeader;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A file whose columns have been found, though not yet their types.
 *
 * @param structured those of the columns that hold JSON objects or arrays
 * @param declared by column, what a Parquet file says of it. Other files say nothing
 * @param format has a delimiter only where the header would not show it
 * @param mostRows how many rows are looked at
 */
public record SurveyedFile(
        Path path,
        List<String> columns,
        Set<String> structured,
        Map<String, ParquetColumn> declared,
        FileFormat format,
        long mostRows) {
    private static final int CHUNK_ROWS = 4_096;
    private static final int CHUNK_BYTES = 1 << 20;

    private interface Reading<T> {
        T from(OpenedFile file, RecordCutter cutter) throws IOException;
    }

    /** The encoding is that of a file which is not UTF-8 and has no byte-order mark. */
    public static SurveyedFile of(Path path, @Nullable Charset encoding) {
        return ofFirst(Long.MAX_VALUE, path, encoding);
    }

    public static SurveyedFile ofFirst(long rows, Path path, @Nullable Charset encoding) {
        return survey(path, FileFormat.DETECTED.withEncoding(encoding), rows);
    }

    /** Whether one source can read both. */
    public boolean isLike(SurveyedFile other) {
        return Set.copyOf(columns).equals(Set.copyOf(other.columns))
                && format.equals(other.format)
                && declaresTypes() == other.declaresTypes();
    }

    /** The format with the dialect that the file shows or likelier has, when it is read as these columns. */
    public FileFormat settledFormat(SourceSpec source) {
        FileFormat settled = format;
        while (true) {
            SettledDialect found = SettledDialect.of(path, ReadSettings.of(source, settled, ZoneOffset.UTC));
            settled = settled.with(found.dialect());
            if (found.doubt().isEmpty()) {
                return settled;
            }
        }
    }

    boolean declaresTypes() {
        return !declared.isEmpty();
    }

    SurveyedFile under(Dialect dialect) {
        return new SurveyedFile(path, columns, structured, declared, format.with(dialect), mostRows);
    }

    /** Hands over each well-formed row: a text for each of the columns, then its {@code _op}. NULL is empty. */
    void forEachRow(List<String> inOrder, Consumer<List<String>> action) {
        ReadSettings settings = ReadSettings.of(sourceOf(inOrder, this::surveyedType), format, ZoneOffset.UTC);
        read(path, format, (file, cutter) -> {
            FileLayout detected = file.detectLayout(cutter.sample(true), settings, notice -> {});
            RecordLayout layout = detected.records();
            NullWords nulls = detected.spellings().nulls();
            if (declaresTypes() && layout.cellOf(inOrder.size()) == RecordLayout.ABSENT) {
                // Only the operations could tell more than the types do.
                return layout;
            }
            cutter.skipInSample(layout.start());
            RecordSplitter splitter = layout.splitter();
            RecordCells cells = new RecordCells();
            forEachRecord(cutter, layout, format, mostRows, (records, record) -> {
                try {
                    if (splitter.split(records.bytes(), records.start(record), records.end(record), cells)) {
                        layout.checkWidth(cells, true);
                        action.accept(IntStream.rangeClosed(0, inOrder.size())
                                .map(layout::cellOf)
                                .mapToObj(cell -> cells.has(cell) ? cells.stripped(cell) : "")
                                .map(text -> nulls.contains(text) ? "" : text)
                                .toList());
                    }
                } catch (BadValueException malformed) {
                    // It says nothing of the columns. The trial load reports it.
                }
            });
            return layout;
        });
    }

    /** Text takes any value, but for a decimal that can only be rounded. */
    private Type surveyedType(String column) {
        ParquetColumn known = declared.get(column);
        return known != null && known.trait() == Trait.ROUNDED ? known.type() : Type.TEXT;
    }

    private static SurveyedFile survey(Path path, FileFormat given, long rows) {
        return read(path, given, (file, cutter) -> {
            FileContent content = file.content();
            ParquetFile parquet = file.parquet();
            FileSample sample = cutter.sample(true);
            if (parquet != null) {
                return ofParquet(path, given, rows, parquet.columns());
            } else if (sample.isBlank()) {
                throw new UnusableFileException("it is empty; give a file with a header and some rows");
            } else if (!content.isEncodingKnown()) {
                new EncodingAudit().inspect(sample.lines());
            }
            if (FileLayout.isJson(sample, content)) {
                return ofJson(path, given, rows, sample, cutter);
            }
            InferredHeader found = InferredHeader.find(sample);
            boolean shown =
                    found.delimiter() == ',' || (found.header() && found.names().size() > 1);
            FileFormat format = new FileFormat(
                    null, shown ? null : found.delimiter(), found.header(), given.encoding(), null, null);
            return new SurveyedFile(path, usable(found.names()), Set.of(), Map.of(), format, rows);
        });
    }

    /** Any object may be the first to have a member, so this reads them all. */
    private static SurveyedFile ofJson(Path path, FileFormat format, long rows, FileSample sample, RecordCutter cutter)
            throws IOException {
        JsonLayout layout = JsonLayout.of(sample, new ColumnSlots(asText(List.of(" "))), new NullWords(List.of()));
        MemberSurvey survey = new MemberSurvey();
        forEachRecord(cutter, layout, format, rows, (records, record) -> {
            int end = records.end(record);
            survey.add(records.bytes(), layout.startOfObject(records.bytes(), records.start(record), end), end);
        });
        Map<String, Boolean> members = survey.columns();
        if (members.isEmpty()) {
            throw new UnusableFileException("it holds no JSON object with a member");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<String> columns =
                usable(members.keySet().stream().filter(seen::add).toList());
        ColumnSlots slots = new ColumnSlots(asText(columns));
        Set<String> structured = members.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(member -> slots.find(member.getKey()))
                .filter(slot -> slot != ColumnSlots.UNKNOWN)
                .map(slots::name)
                .collect(Collectors.toSet());
        return new SurveyedFile(path, columns, structured, Map.of(), format, rows);
    }

    /** A struct is spread over a column for each member. */
    private static SurveyedFile ofParquet(Path path, FileFormat format, long rows, List<ParquetColumn> all) {
        List<ParquetColumn> leaves =
                all.stream().filter(column -> column.trait() != Trait.STRUCT).toList();
        List<String> paths = leaves.stream().map(ParquetColumn::path).toList();
        List<String> columns = usable(paths);
        List<Integer> leafOfColumn = new FileHeader("the file", paths, new ColumnSlots(asText(columns))).cells();
        Map<String, ParquetColumn> declared = new HashMap<>();
        for (int column = 0; column < columns.size(); column++) {
            declared.put(columns.get(column), leaves.get(leafOfColumn.get(column)));
        }
        return new SurveyedFile(path, columns, Set.of(), declared, format, rows);
    }

    private static List<String> usable(List<String> headings) {
        List<String> names = ColumnNames.of(headings);
        if (names.isEmpty() || names.size() > Limits.MAX_COLUMNS) {
            throw new UnusableFileException(
                    "it has " + names.size() + " columns, and a source has 1 to " + Limits.MAX_COLUMNS);
        } else if (names.stream().anyMatch(name -> name.chars().anyMatch(Character::isISOControl))) {
            throw new UnusableFileException("its header is not text; save it as CSV or JSON");
        }
        return names;
    }

    private static void forEachRecord(
            RecordCutter cutter, RecordLayout layout, FileFormat format, long rows, ObjIntConsumer<RecordBatch> action)
            throws IOException {
        for (long left = rows; left > 0; ) {
            RecordBatch records = cutter.cut(
                    layout.scanner(),
                    (int) Math.min(left, CHUNK_ROWS),
                    CHUNK_BYTES,
                    format.dialect().footerRows());
            if (records == null) {
                return;
            }
            left -= records.count();
            for (int record = 0; record < records.count() && !records.isOversized(); record++) {
                action.accept(records, record);
            }
        }
    }

    private static SourceSpec asText(List<String> columns) {
        return sourceOf(columns, name -> Type.TEXT);
    }

    private static SourceSpec sourceOf(List<String> columns, Function<String, Type> types) {
        List<Field> fields = columns.stream()
                .map(name -> new Field(name, types.apply(name), true))
                .toList();
        return new SourceSpec("sample", new Schema(fields), List.of());
    }

    private static <T> T read(Path path, FileFormat format, Reading<T> reading) {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw unusable(path, "it is not a plain file; name the files, and save a pipe to a file first");
        }
        try (OpenedFile file = OpenedFile.open(path, format)) {
            return reading.from(file, new RecordCutter(file.records(), null, false));
        } catch (IOException e) {
            throw unusable(path, "cannot read it: " + Messages.reason(e));
        } catch (UnusableFileException e) {
            throw unusable(path, e.reason());
        }
    }

    private static FreshetException unusable(Path path, String reason) {
        return new FreshetException(FreshetException.Fault.INPUT, Messages.printable(path.toString()) + ": " + reason);
    }
}
