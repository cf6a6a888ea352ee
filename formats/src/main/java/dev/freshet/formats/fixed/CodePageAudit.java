package dev.freshet.formats.fixed;

import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.type.Utf8;

/** Refuses fixed-width records that nothing gives an encoding to, if a text field would need one. */
public final class CodePageAudit implements RecordAudit {
    private final FixedRecords layout;

    public CodePageAudit(FixedRecords layout) {
        this.layout = layout;
    }

    @Override
    public void inspect(RecordBatch records) {
        if (layout.isText()) {
            new EncodingAudit().inspect(records);
            return;
        }
        RecordSplitter splitter = layout.splitter();
        RecordCells cells = new RecordCells();
        for (int record = 0; record < records.count(); record++) {
            // Fields that a layout redefines hold numbers where others hold text, so a malformed record says nothing.
            if (layout.isRow(splitter, records, record, cells)) {
                requireText(cells, records.line(record));
            }
        }
    }

    private void requireText(RecordCells cells, long record) {
        for (int slot = 0; slot < layout.slots().columns(); slot++) {
            if (layout.slots().type(slot).isText()
                    && !Utf8.isValid(cells.bytes(slot), cells.start(slot), cells.end(slot))) {
                throw new UnusableFileException(
                        "record " + record + ": " + layout.slots().name(slot)
                                + (layout.codePage().isEbcdic()
                                        ? " has a character that EBCDIC's code pages differ in; set encoding: IBM037, or"
                                                + " whichever it is in, in the source's format"
                                        : " is not UTF-8; " + EncodingAudit.REMEDY));
            }
        }
    }
}
