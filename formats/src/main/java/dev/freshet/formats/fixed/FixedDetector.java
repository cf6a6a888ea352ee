package dev.freshet.formats.fixed;

import dev.freshet.formats.input.FileContent;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Utf8;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** Finds out what a layout leaves open about a file: its encoding, what parts its records, and whether it has a header. */
public final class FixedDetector {
    private static final int MAX_LINES_ABOVE_HEADER = 100;
    /** In fewer records, bad ones say nothing of the settings. */
    private static final int TELLING_RECORDS = 10;

    private FixedDetector() {}

    public static FixedRecords detect(
            FileSample sample,
            FileContent content,
            ColumnSlots slots,
            FileFormat file,
            FixedFormat format,
            Consumer<String> notices) {
        CodePage codePage = CodePage.of(content.undecodedAs());
        if (!content.isEncodingKnown() && CodePage.looksLikeEbcdic(sample.bytes(), 0, sample.length())) {
            codePage = CodePage.anyEbcdic();
            notices.accept("it is read as EBCDIC");
        }
        FixedRecords layout = new FixedRecords(
                FilePosition.START,
                slots,
                format,
                FixedRecords.match(slots, format.layout().fields()),
                codePage,
                RecordFraming.detect(sample, format, codePage),
                format.widthUnit() == FixedFormat.WidthUnit.CHARACTERS || content.isTranscoded());
        if (layout.framing() instanceof RecordFraming.Lines) {
            layout = layout.startingAt(afterHeader(sample.records(layout.scanner(), FilePosition.START), layout, file));
            refuseIfCharactersCount(sample.records(layout.scanner(), layout.start()), layout);
        }
        refuseIfMostlyMalformed(sample.records(layout.scanner(), layout.start()), layout);
        if (format.floats() == null && codePage.isEbcdic() && format.byteOrder() != ByteOrder.LITTLE_ENDIAN) {
            refuseIfFloatsCouldBeHex(sample.records(layout.scanner(), layout.start()), layout);
        }
        return layout;
    }

    /** Mainframes write either kind of float. Only numbers that cannot be hexadecimal show that a file has IEEE's. */
    private static void refuseIfFloatsCouldBeHex(RecordBatch records, FixedRecords layout) {
        FixedSplitter fields = new FixedSplitter(layout);
        RecordCells cells = new RecordCells();
        List<Boolean> couldBeHex = new ArrayList<>();
        for (int record = 0; record < records.count(); record++) {
            try {
                int from = layout.framing().start(records.bytes(), records.start(record), records.end(record));
                int to = layout.framing().end(records.bytes(), records.start(record), records.end(record));
                fields.split(records.bytes(), from, to, false, cells);
                fields.floatsCouldBeHex().forEach(couldBeHex::add);
            } catch (BadValueException malformed) {
                // It is rejected when it is read, and tells nothing here.
            }
        }
        // A field that was never set may hold anything, so a stray number does not decide.
        if (!couldBeHex.isEmpty() && Collections.frequency(couldBeHex, false) * 100L < couldBeHex.size()) {
            throw new UnusableFileException(
                    "its COMP-1 and COMP-2 numbers may be hexadecimal, as z/OS COBOL writes them,"
                            + " or IEEE; set floats: hex or floats: ieee in the source's format");
        }
    }

    private static FilePosition afterHeader(RecordBatch lines, FixedRecords layout, FileFormat file) {
        int header = file.header() && lines.count() > 0 ? 0 : -1;
        for (int line = 0; line < Math.min(lines.count(), MAX_LINES_ABOVE_HEADER); line++) {
            if (namesItsFields(text(lines, line), layout)) {
                header = line;
                break;
            }
        }
        if (header < 0) {
            return FilePosition.START;
        }
        boolean underlined =
                header + 1 < lines.count() && text(lines, header + 1).matches("[-=]{2}[-=+ ]*");
        int first = header + (underlined ? 2 : 1);
        return new FilePosition(lines.start(first), first + 1L);
    }

    private static String text(RecordBatch lines, int line) {
        return Utf8.show(lines.bytes(), lines.start(line), lines.end(line));
    }

    private static boolean namesItsFields(String line, FixedRecords layout) {
        List<FixedField> fields = layout.format().layout().fields();
        for (int slot = 0; slot < layout.slots().columns(); slot++) {
            FixedField field = fields.get(layout.fieldOfSlot().get(slot));
            String cell = line.substring(Math.min(field.offset(), line.length()), Math.min(field.end(), line.length()));
            if (layout.slots().find(cell.strip()) != slot) {
                return false;
            }
        }
        return true;
    }

    /** One full line may show it. In the shorter ones, fields would shift unnoticed. */
    private static void refuseIfCharactersCount(RecordBatch lines, FixedRecords layout) {
        int length = layout.format().layout().length();
        for (int line = 0; line < lines.count() && !layout.countsCharacters(); line++) {
            if (FixedSplitter.fitsOnlyInCharacters(lines.bytes(), lines.start(line), lines.end(line), length)) {
                throw new UnusableFileException("line " + lines.line(line) + ": " + FixedSplitter.COUNTS_CHARACTERS);
            }
        }
    }

    /** Stops at a file that is not what the settings say. Otherwise it would count as loaded, and some rows be nonsense. */
    private static void refuseIfMostlyMalformed(RecordBatch records, FixedRecords layout) {
        RecordSplitter splitter = layout.splitter();
        RecordCells cells = new RecordCells();
        int malformed = 0;
        String first = null;
        for (int record = 0; record < records.count(); record++) {
            try {
                splitter.split(records.bytes(), records.start(record), records.end(record), cells);
            } catch (BadValueException e) {
                malformed++;
                first = first != null ? first : "record " + records.line(record) + ": " + e.reason();
            }
        }
        if (records.count() >= TELLING_RECORDS && malformed * 2 > records.count()) {
            throw new UnusableFileException("most of its records do not fit the layout of "
                    + layout.format().layout().length() + " bytes (" + first
                    + "); check the layout, \"record\" and \"encoding\" in the source's format");
        }
    }
}
