/**
 * Records of fixed widths, as copybooks describe them. {@code FixedDetector} finds their {@code RecordFraming} and {@code
 * CodePage}, and {@code FixedSplitter} has a {@code FieldReader} spell each field as text.
 */
@NullMarked
package dev.freshet.formats.fixed;

import org.jspecify.annotations.NullMarked;
