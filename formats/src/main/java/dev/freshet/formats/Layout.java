package dev.freshet.formats;

import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.FileFormat.Syntax;
import dev.freshet.records.type.Type;
import java.util.function.Consumer;

/**
 * All that was found out about how a file is written.
 *
 * @param mayBeWindows1252 whether text that is not UTF-8 is read as Windows-1252, rather than refused
 */
record Layout(Slots slots, RecordLayout records, boolean mayBeWindows1252, NumberSpelling numbers, DateSpelling dates) {
    static Layout detect(Sample sample, Content content, ReadSettings settings, Consumer<String> notices) {
        Slots slots = new Slots(settings.source());
        Syntax syntax = content.syntax();
        RecordLayout layout;
        FixedFormat fixed = settings.format().fixed();
        if (fixed != null && sample.length() > 0) {
            layout = FixedDetector.detect(sample, content, slots, settings.format(), fixed, notices);
        } else if (sample.isBlank()) {
            notices.accept("it is empty");
            layout = new JsonLayout(slots, sample.lineEnd());
        } else if (syntax == Syntax.JSONL || (syntax == null && sample.firstVisible() == '{')) {
            layout = JsonLayout.detect(sample, slots, notices);
        } else {
            layout = new CsvDetector(sample, slots, settings.format(), syntax == Syntax.TSV).detect(notices);
        }
        Records records = sample.records(layout.scanner(), layout.start());
        boolean mayBeWindows1252 = !content.isEncodingKnown() && !(layout.isText() && isMostlyUtf8(records));
        if (mayBeWindows1252 && layout.isText() && !Utf8.isValid(records.bytes(), 0, records.sizeInBytes())) {
            notices.accept("it is not UTF-8, so it is read as Windows-1252");
        }
        SampleValues values = new SampleValues(records, layout, slots);
        NumberSpelling numbers =
                NumberSpelling.detect(settings.format().decimalMark(), layout.delimiter(), values.of(Type::isNumber));
        DateSpelling dates = DateSpelling.detect(settings.format().dateOrder(), values.of(Type::isTemporal));
        values.refuseIfMostlyAmbiguous(numbers, dates);
        return new Layout(slots, layout, mayBeWindows1252, numbers, dates);
    }

    /** Whether, of the records with more than ASCII, most are UTF-8. Then the others are damaged. */
    private static boolean isMostlyUtf8(Records records) {
        int lead = 0;
        for (int record = 0; record < records.count(); record++) {
            if (!Utf8.isAscii(records.bytes(), records.start(record), records.end(record))) {
                lead += Utf8.isValid(records.bytes(), records.start(record), records.end(record)) ? 1 : -1;
            }
        }
        return lead > 0;
    }
}
