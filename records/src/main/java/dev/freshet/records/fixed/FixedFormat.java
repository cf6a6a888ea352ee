package dev.freshet.records.fixed;

import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * How records of a fixed layout are stored. What is null is found out from each file.
 *
 * @param byteOrder that of native integers and of floating-point numbers
 * @param floats if null, IEEE; but an EBCDIC file whose numbers could as well be hexadecimal is refused
 */
public record FixedFormat(
        FixedLayout layout,
        @Nullable Framing framing,
        @Nullable ByteOrder byteOrder,
        @Nullable Floats floats,
        BadNumbers badNumbers,
        WidthUnit widthUnit) {
    /** What tells one record from the next. */
    public enum Framing {
        /** They all have the layout's length. Line ends between them are noticed. */
        FIXED,
        /** A record descriptor word gives each one's length. */
        RDW,
        /** The same within blocks, each of which starts with a descriptor word of its own. */
        BDW,
        LINES
    }

    public enum Floats {
        IEEE,
        /** The hexadecimal floating point of IBM's mainframes. */
        HEX
    }

    /** What becomes of a numeric field that holds something else. */
    public enum BadNumbers {
        REJECT,
        NULLIFY,
        /** As {@link #NULLIFY}, but a blank zoned field with decimal places is zero, as Cobrix reads it. */
        COBRIX
    }

    public enum WidthUnit {
        BYTES,
        CHARACTERS
    }

    public static FixedFormat of(FixedLayout layout, @Nullable Framing framing) {
        return new FixedFormat(layout, framing, null, null, BadNumbers.REJECT, WidthUnit.BYTES);
    }

    public boolean hasDescriptorWords() {
        return framing == Framing.RDW || framing == Framing.BDW;
    }
}
