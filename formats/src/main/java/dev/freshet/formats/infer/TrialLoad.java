package dev.freshet.formats.infer;

import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.infer.InferredSource.InferredColumn;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.UnreadableRow;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads files as {@code load} will. A column with a value that it would refuse becomes text, which holds anything, unless the files declare its type. */
final class TrialLoad {
    private final List<SurveyedFile> files;
    private final Map<String, String> refusals = new HashMap<>();
    private final List<String> remarks = new ArrayList<>();

    TrialLoad(List<SurveyedFile> files) {
        this.files = files;
    }

    /** Each round but the last makes text of another column, so the rounds end. */
    InferredSource mended(InferredSource guess) {
        refusals.clear();
        remarks.clear();
        files.forEach(file -> read(file, guess));
        List<String> warnings = new ArrayList<>(guess.warnings());
        List<InferredColumn> columns = new ArrayList<>();
        for (InferredColumn column : guess.columns()) {
            String refusal = refusals.get(column.name());
            if (refusal != null) {
                String remark = "text in place of " + column.type() + ": " + refusal;
                warnings.add(guess.name() + "." + column.name() + " is " + remark);
                columns.add(new InferredColumn(column.name(), Type.TEXT, remark));
            } else {
                columns.add(column);
            }
        }
        if (refusals.isEmpty()) {
            warnings.addAll(remarks);
        }
        InferredSource next = new InferredSource(guess.name(), columns, guess.key(), guess.format(), warnings);
        return refusals.isEmpty() ? next : mended(next);
    }

    private void read(SurveyedFile file, InferredSource source) {
        ReadSettings settings = source.settings();
        List<UnreadableRow> first = new ArrayList<>();
        long bad = 0;
        try (ChangeReader reader = ChangeReader.open(file.path(), settings.storingOnly(List.of()))) {
            remarks.addAll(reader.notices());
            for (Changes changes; refusals.isEmpty() && (changes = reader.next()) != null; ) {
                for (UnreadableRow row : changes.unreadable()) {
                    if (!blamesType(source, ": " + row.reason()) && bad++ == 0) {
                        first.add(row);
                    }
                }
            }
        } catch (FreshetException e) {
            if (!blamesType(source, String.valueOf(e.getMessage()))) {
                throw e;
            }
        }
        for (UnreadableRow row : first) {
            remarks.add(file.path() + ": " + bad + (bad == 1 ? " row" : " rows") + " will be rejected; line "
                    + row.line() + ": " + row.reason());
        }
    }

    /** The reader names the column at fault before its reason, which quotes the value. */
    private boolean blamesType(InferredSource source, String message) {
        Optional<String> blamed = source.columns().stream()
                .filter(column -> !column.type().isText() && !files.get(0).declaresTypes())
                .map(InferredColumn::name)
                .filter(name -> message.contains(": " + name + ": ") && !message.endsWith("a value is required"))
                .findFirst();
        blamed.ifPresent(name ->
                refusals.putIfAbsent(name, message.substring(message.indexOf(": " + name + ": ") + name.length() + 4)));
        return blamed.isPresent();
    }
}
