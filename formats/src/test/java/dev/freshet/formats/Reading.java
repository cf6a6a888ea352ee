package dev.freshet.formats;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that reading a file gave, in forms that are easy to compare. */
record Reading(List<Changes> chunks, List<String> notices) {
    static ReadSettings settings(FileFormat format, List<String> key, String... columns) {
        return ReadSettings.of(new SourceSpec("items", Schema.parse(columns), key), format, ZoneOffset.UTC);
    }

    /** With the columns that the layout gives, unless others are named. */
    static ReadSettings settings(FixedFormat format, @Nullable Charset encoding, String... columns) {
        Schema schema = columns.length > 0
                ? Schema.parse(columns)
                : new Schema(format.layout().columns());
        return ReadSettings.of(
                new SourceSpec("items", schema, List.of()), FileFormat.of(format, encoding), ZoneOffset.UTC);
    }

    static ReadSettings keyless(String... columns) {
        return settings(FileFormat.DETECTED, List.of(), columns);
    }

    static Reading of(Path file, String content, ReadSettings settings) throws IOException {
        return of(Files.writeString(file, content), settings);
    }

    static Reading of(Path file, ReadSettings settings) {
        try (ChangeReader reader = ChangeReader.open(file, settings)) {
            return rest(reader);
        }
    }

    /** Why the file is refused before any of its rows could be sent. */
    static String refusal(Path file, String content, ReadSettings settings) throws IOException {
        Files.writeString(file, content);
        return assertThatThrownBy(() -> ChangeReader.check(file, settings))
                .isInstanceOf(FreshetException.class)
                .actual()
                .getMessage();
    }

    static Reading rest(ChangeReader reader) {
        List<Changes> chunks = new ArrayList<>();
        for (Changes changes = reader.next(); changes != null; changes = reader.next()) {
            chunks.add(changes);
        }
        return new Reading(chunks, reader.notices());
    }

    /** Each row's values between bars. */
    List<String> rows() {
        return chunks.stream().flatMap(changes -> spell(changes.rows())).toList();
    }

    /** Each row's operation, source time and line. */
    List<String> notes() {
        return chunks.stream().flatMap(changes -> spell(changes.notes())).toList();
    }

    List<UnreadableRow> unreadable() {
        return chunks.stream().flatMap(changes -> changes.unreadable().stream()).toList();
    }

    List<String> refusals() {
        return unreadable().stream().map(row -> row.line() + " " + row.reason()).toList();
    }

    private static Stream<String> spell(RowPack pack) {
        return IntStream.range(0, pack.size())
                .mapToObj(row -> pack.columns().stream()
                        .map(column -> column.isNull(row) ? "∅" : TextFormatter.format(column, row))
                        .collect(Collectors.joining("|")));
    }
}
