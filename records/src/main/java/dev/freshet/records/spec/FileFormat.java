package dev.freshet.records.spec;

import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/**
 * How a source's files are written. What is null is found out from each file.
 *
 * @param header whether a line names the columns; if not, they come in the source's order
 */
public record FileFormat(
        @Nullable Syntax syntax,
        @Nullable Character delimiter,
        boolean header,
        @Nullable Charset encoding,
        @Nullable Character decimalMark,
        @Nullable DateOrder dateOrder) {
    public static final FileFormat DETECTED = new FileFormat(null, null, true, null, null, null);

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
