package dev.freshet.formats.input;

import dev.freshet.records.type.Utf8;

/** Refuses a file that nothing gives an encoding to, unless it is UTF-8. Any guess would garble some code page. */
public final class EncodingAudit implements RecordAudit {
    public static final String REMEDY = "set encoding: windows-1252, or whichever it is in, in the source's format";

    @Override
    public void inspect(RecordBatch records) {
        for (int record = 0; !records.isUtf8() && !records.isOversized() && record < records.count(); record++) {
            if (!Utf8.isValid(records.bytes(), records.start(record), records.end(record))) {
                throw new UnusableFileException("line " + records.line(record) + " is not UTF-8; " + REMEDY
                        + " (init and lazy take --encoding). If it is only damaged, encoding: UTF-8 rejects such"
                        + " lines and loads the rest");
            }
        }
    }

    @Override
    public boolean passesAtGlance(RecordBatch lines, boolean nearEnd) {
        return lines.isUtf8();
    }
}
