package dev.freshet.formats;

import dev.freshet.formats.delimited.CsvDetector;
import dev.freshet.formats.delimited.CsvLayout;
import dev.freshet.formats.delimited.DialectDetector;
import dev.freshet.formats.delimited.TotalRowAudit;
import dev.freshet.formats.fixed.CodePageAudit;
import dev.freshet.formats.fixed.FixedDetector;
import dev.freshet.formats.fixed.FixedRecords;
import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.formats.input.FileContent;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.input.RecordAudit;
import dev.freshet.formats.input.RecordBatch;
import dev.freshet.formats.input.RecordScanner;
import dev.freshet.formats.input.UnusableFileException;
import dev.freshet.formats.json.JsonLayout;
import dev.freshet.formats.parquet.ParquetColumn;
import dev.freshet.formats.parquet.ParquetLayout;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordLayout;
import dev.freshet.formats.values.TextNotices;
import dev.freshet.formats.values.ValueSpellings;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.FileFormat.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * All that was found out about how a file is written.
 *
 * @param format the settings, with those of the dialect that the sample has shown
 * @param audits makes what must look at all records before they are trusted
 */
public record FileLayout(
        ColumnSlots slots,
        FileFormat format,
        RecordLayout records,
        ValueSpellings spellings,
        Supplier<List<RecordAudit>> audits) {
    static FileLayout detect(FileSample sample, FileContent content, ReadSettings settings, Consumer<String> notices) {
        FixedFormat fixed = settings.format().fixed();
        ColumnSlots slots = new ColumnSlots(settings.source());
        if (fixed != null && sample.length() > 0) {
            FixedRecords records = FixedDetector.detect(sample, content, slots, settings.format(), fixed, notices);
            return of(
                    sample,
                    slots,
                    settings.format(),
                    records,
                    spellings -> content.isEncodingKnown() ? List.of() : List.of(new CodePageAudit(records)));
        }
        List<RecordAudit> encoding = content.isEncodingKnown() ? List.of() : List.of(new EncodingAudit());
        RecordBatch lines = sample.lines();
        try {
            FileLayout layout = isJson(sample, content)
                    ? ofJson(sample, slots, settings.format(), encoding, notices)
                    : ofDelimited(sample, content, slots, settings.format(), encoding, notices);
            int aboveRows = lines.recordAt((int) layout.records.start().offset());
            encoding.forEach(
                    audit -> audit.inspect(lines.rescan(RecordScanner.ofLines(sample.lineEnd()), 0, aboveRows)));
            RecordBatch rows = sample.records(layout.records.scanner(), layout.records.start());
            TextNotices.of(rows, layout.records, slots, layout.format.dialect()).forEach(notices);
            return layout;
        } catch (UnusableFileException e) {
            // A header in another encoding would be reported as one with other names.
            encoding.forEach(audit -> audit.inspect(lines));
            throw e;
        }
    }

    static FileLayout ofParquet(
            FileSample sample, List<ParquetColumn> columns, ReadSettings settings, Consumer<String> notices) {
        ColumnSlots slots = new ColumnSlots(settings.source());
        return of(sample, slots, settings.format(), new ParquetLayout(columns, slots, notices), spellings -> List.of());
    }

    public static boolean isJson(FileSample sample, FileContent content) {
        return sample.isBlank() || content.isJson(JsonLayout.startsAsJson(sample));
    }

    private static FileLayout ofJson(
            FileSample sample,
            ColumnSlots slots,
            FileFormat format,
            List<RecordAudit> encoding,
            Consumer<String> notices) {
        if (sample.isBlank()) {
            notices.accept("it is empty");
        }
        NullWords nulls = new NullWords(format.dialect().nullWords());
        return of(sample, slots, format, JsonLayout.detect(sample, slots, nulls, notices), spellings -> encoding);
    }

    private static FileLayout ofDelimited(
            FileSample sample,
            FileContent content,
            ColumnSlots slots,
            FileFormat format,
            List<RecordAudit> encoding,
            Consumer<String> notices) {
        CsvLayout headed = new CsvDetector(sample, slots, format, content.syntax() == Syntax.TSV).detect(notices);
        DialectDetector detector = new DialectDetector(sample, slots, headed, format.dialect());
        Dialect dialect = detector.detect(notices);
        CsvLayout records = detector.layout();
        return of(sample, slots, format.with(dialect), records, spellings -> {
            List<RecordAudit> audits = new ArrayList<>(encoding);
            audits.add(detector.audit());
            if (dialect.footer() == null) {
                audits.add(new TotalRowAudit(records, slots, spellings));
            }
            return audits;
        });
    }

    private static FileLayout of(
            FileSample sample,
            ColumnSlots slots,
            FileFormat format,
            RecordLayout records,
            Function<ValueSpellings, List<RecordAudit>> audits) {
        ValueSpellings spellings =
                ValueSpellings.detect(format, slots, records, sample.records(records.scanner(), records.start()));
        return new FileLayout(slots, format, records, spellings, () -> audits.apply(spellings));
    }
}
