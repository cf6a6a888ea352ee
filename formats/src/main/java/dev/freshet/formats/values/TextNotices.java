package dev.freshet.formats.values;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.records.spec.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Tells of text that is loaded exactly as it is written, though its writer may have meant something else. */
public final class TextNotices {
    private final ColumnSlots slots;
    private final RecordLayout layout;
    private final Set<String> padded = new LinkedHashSet<>();
    private boolean quotesEmptyText;
    private boolean quotesOtherEmptyValues;

    private TextNotices(ColumnSlots slots, RecordLayout layout) {
        this.slots = slots;
        this.layout = layout;
    }

    public static List<String> of(RecordBatch sample, RecordLayout layout, ColumnSlots slots, Dialect dialect) {
        TextNotices found = new TextNotices(slots, layout);
        layout.forEachRow(sample, (cells, record) -> found.note(cells));
        List<String> notices = new ArrayList<>();
        if (!found.padded.isEmpty()) {
            notices.add(
                    "keeping the spaces around values of " + ColumnSlots.list(found.padded) + "; trim() drops them");
        }
        if (found.quotesEmptyText && found.quotesOtherEmptyValues && dialect.nulls() == null) {
            notices.add("it writes \"\" for no value, which in text is the empty string; to read that as NULL, set"
                    + " nulls: [\"\"] in the source's format");
        }
        return notices;
    }

    private void note(RecordCells cells) {
        for (int slot = 0; slot < slots.columns(); slot++) {
            int cell = layout.cellOf(slot);
            if (!cells.has(cell)) {
                continue;
            }
            boolean text = slots.type(slot).isText();
            byte[] bytes = cells.bytes(cell);
            if (cells.start(cell) == cells.end(cell)) {
                boolean quoted = cells.form(cell) == RecordCells.Form.QUOTED;
                quotesEmptyText |= quoted && text;
                quotesOtherEmptyValues |= quoted && !slots.type(slot).isVariableWidth();
            } else if (text && (bytes[cells.start(cell)] == ' ' || bytes[cells.end(cell) - 1] == ' ')) {
                padded.add(slots.name(slot));
            }
        }
    }
}
