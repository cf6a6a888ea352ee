package dev.freshet.records.spec;

import dev.freshet.records.fixed.FixedFormat;
import java.nio.charset.Charset;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a source's files are written. What is null is found out from each file.
 *
 * @param header whether a line names the columns; if not, they come in the source's order
 * @param timeUnits by column, what its numbers count since 1970
 * @param fixed where the records have fields of fixed widths
 */
public record FileFormat(
        @Nullable Syntax syntax,
        @Nullable Character delimiter,
        boolean header,
        @Nullable Charset encoding,
        @Nullable Character decimalMark,
        @Nullable DateOrder dateOrder,
        Dialect dialect,
        Map<String, ChronoUnit> timeUnits,
        @Nullable FixedFormat fixed) {
    public static final FileFormat DETECTED = new FileFormat(null, null, true, null, null, null);

    /** Plain delimited text, or JSON. */
    public FileFormat(
            @Nullable Syntax syntax,
            @Nullable Character delimiter,
            boolean header,
            @Nullable Charset encoding,
            @Nullable Character decimalMark,
            @Nullable DateOrder dateOrder) {
        this(syntax, delimiter, header, encoding, decimalMark, dateOrder, Dialect.OPEN, Map.of(), null);
    }

    public static FileFormat of(FixedFormat fixed, @Nullable Charset encoding) {
        return new FileFormat(null, null, false, encoding, null, null, Dialect.OPEN, Map.of(), fixed);
    }

    public FileFormat with(Dialect other) {
        return new FileFormat(syntax, delimiter, header, encoding, decimalMark, dateOrder, other, timeUnits, fixed);
    }

    public FileFormat withEncoding(@Nullable Charset other) {
        return new FileFormat(syntax, delimiter, header, other, decimalMark, dateOrder, dialect, timeUnits, fixed);
    }

    public FileFormat withSpellings(@Nullable Character mark, @Nullable DateOrder order) {
        return new FileFormat(syntax, delimiter, header, encoding, mark, order, dialect, timeUnits, fixed);
    }

    public FileFormat withTimeUnits(Map<String, ChronoUnit> units) {
        return new FileFormat(syntax, delimiter, header, encoding, decimalMark, dateOrder, dialect, units, fixed);
    }

    /** What the extension says, where it says anything. */
    public enum Syntax {
        CSV,
        TSV,
        JSONL,
        PARQUET
    }

    /** How to read a date such as 03/04/2026. */
    public enum DateOrder {
        DMY,
        MDY,
        YMD
    }
}
