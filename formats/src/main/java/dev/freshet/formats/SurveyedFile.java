package dev.freshet.formats;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.FileFormat.Syntax;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file whose columns have been found, though not yet their types.
 *
 * @param delimiter the one to declare, where the header would not show it
 * @param mostRows how many rows are looked at
 */
public record SurveyedFile(
        Path path,
        List<String> columns,
        boolean header,
        @Nullable Character delimiter,
        long mostRows) {
    private static final int CHUNK_ROWS = 4_096;
    private static final int CHUNK_BYTES = 1 << 20;

    private interface Reading<T> {
        T from(Content content, RecordCutter cutter) throws IOException;
    }

    public static SurveyedFile of(Path path) {
        return ofFirst(Long.MAX_VALUE, path);
    }

    public static SurveyedFile ofFirst(long rows, Path path) {
        return read(path, (content, cutter) -> {
            Sample sample = cutter.sample();
            if (sample.isBlank()) {
                throw new UnusableFileException("it is empty; give a file with a header and some rows");
            } else if (content.syntax() == Syntax.JSONL || (content.syntax() == null && sample.firstVisible() == '{')) {
                return new SurveyedFile(path, usable(members(sample, cutter, rows)), true, null, rows);
            }
            Headings found = Headings.find(sample);
            boolean shown =
                    found.delimiter() == ',' || (found.header() && found.names().size() > 1);
            return new SurveyedFile(
                    path, usable(found.names()), found.header(), shown ? null : found.delimiter(), rows);
        });
    }

    /** Whether one source can read both. */
    public boolean isLike(SurveyedFile other) {
        return Set.copyOf(columns).equals(Set.copyOf(other.columns))
                && header == other.header
                && Objects.equals(delimiter, other.delimiter);
    }

    /** Hands over each well-formed row: a text for each of the columns, then its {@code _op}. NULL is empty. */
    void forEachRow(List<String> inOrder, Consumer<List<String>> action) {
        FileFormat format = new FileFormat(null, delimiter, header, null, null, null);
        ReadSettings settings = ReadSettings.of(asText(inOrder), format, ZoneOffset.UTC);
        read(path, (content, cutter) -> {
            RecordLayout layout = Layout.detect(cutter.sample(), content, settings, notice -> {})
                    .records();
            cutter.skipTo(layout.start());
            split(cutter, layout, layout.splitter(true), mostRows, cells -> {
                layout.checkWidth(cells, true);
                List<String> row = new ArrayList<>();
                for (int slot = 0; slot <= inOrder.size(); slot++) {
                    row.add(cells.has(layout.cellOf(slot)) ? cells.stripped(layout.cellOf(slot)) : "");
                }
                action.accept(row);
            });
            return layout;
        });
    }

    /** Any line may be the first to have a member, so this reads them all. */
    private static List<String> members(Sample sample, RecordCutter cutter, long rows) throws IOException {
        Slots none = new Slots(asText(List.of(" ")));
        JsonSplitter splitter = new JsonSplitter(none, true);
        split(cutter, new JsonLayout(none, sample.lineEnd()), splitter, rows, cells -> {});
        if (splitter.unknownNames().isEmpty()) {
            throw new UnusableFileException("each line must be one JSON object; for an array, try: jq -c '.[]'");
        }
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        return splitter.unknownNames().stream().filter(seen::add).toList();
    }

    private static List<String> usable(List<String> headings) {
        List<String> names = ColumnNames.of(headings);
        if (names.isEmpty() || names.size() > Limits.MAX_COLUMNS) {
            throw new UnusableFileException(
                    "it has " + names.size() + " columns, and a source has 1 to " + Limits.MAX_COLUMNS);
        } else if (names.stream().anyMatch(name -> name.chars().anyMatch(Character::isISOControl))) {
            throw new UnusableFileException("its header is not text; save it as CSV or JSON Lines");
        }
        return names;
    }

    private static void split(
            RecordCutter cutter, RecordLayout layout, Splitter splitter, long rows, Consumer<Cells> action)
            throws IOException {
        Cells cells = new Cells();
        for (long left = rows; left > 0; ) {
            Records records = cutter.cut(layout.scanner(), (int) Math.min(left, CHUNK_ROWS), CHUNK_BYTES);
            if (records == null) {
                return;
            }
            left -= records.count();
            for (int record = 0; record < records.count() && !records.isOversized(); record++) {
                try {
                    if (splitter.split(records.bytes(), records.start(record), records.end(record), cells)) {
                        action.accept(cells);
                    }
                } catch (BadValueException malformed) {
                    // It says nothing of the columns. The trial load reports it.
                }
            }
        }
    }

    private static SourceSpec asText(List<String> columns) {
        List<Field> fields =
                columns.stream().map(name -> new Field(name, Type.TEXT, true)).toList();
        return new SourceSpec("sample", new Schema(fields), List.of());
    }

    private static <T> T read(Path path, Reading<T> reading) {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw unusable(path, "it is not a plain file; name the files, and save a pipe to a file first");
        }
        try (Content content = Content.open(path.toString(), Files.newInputStream(path), FileFormat.DETECTED)) {
            return reading.from(content, new RecordCutter(content.stream(), null, false));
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
