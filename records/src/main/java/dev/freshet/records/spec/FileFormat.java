package dev.freshet.records.spec;

import dev.freshet.records.fixed.FixedFormat;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How a source's files are written. What is null is found out from each file.
 *
 * @param header whether a line names the columns; if not, they come in the source's order
 * @param fixed where the records have fields of fixed widths
 */
public record FileFormat(
        @Nullable Syntax syntax,
        @Nullable Character delimiter,
        boolean header,
        @Nullable Charset encoding,
        @Nullable Character decimalMark,
        @Nullable DateOrder dateOrder,
        @Nullable FixedFormat fixed) {
    public static final FileFormat DETECTED = new FileFormat(null, null, true, null, null, null);

    /** Delimited text or JSON Lines. */
    public FileFormat(
            @Nullable Syntax syntax,
            @Nullable Character delimiter,
            boolean header,
            @Nullable Charset encoding,
            @Nullable Character decimalMark,
            @Nullable DateOrder dateOrder) {
        this(syntax, delimiter, header, encoding, decimalMark, dateOrder, null);
    }

    public static FileFormat of(FixedFormat fixed, @Nullable Charset encoding) {
        return new FileFormat(null, null, false, encoding, null, null, fixed);
    }

    /** What the extension says, where it says anything. */
    public enum Syntax {
        CSV,
        TSV,
        JSONL
    }

    /** How to read a date such as 03/04/2026. */
    public enum DateOrder {
        DMY,
        MDY,
        YMD
    }
}
