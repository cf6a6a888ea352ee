package dev.freshet.pipeline.copybook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.type.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a COBOL copybook as a record's layout. It is written by hand because the parsers that exist bring Spark, Scala
 * or a copyleft licence with them.
 */
public final class Copybook {
    private static final int MAX_BYTES = 4 << 20;

    /** How many bytes a compiler gives to a binary field. They differ on those of one or two digits. */
    public enum BinarySize {
        /** 2, 4 or 8. */
        IBM,
        /** 1, 2, 4 or 8. */
        GNUCOBOL
    }

    /** What is wrong at a line. */
    static final class Mistake extends RuntimeException {
        private final int line;

        Mistake(int line, String message) {
            super(message);
            this.line = line;
        }
    }

    private Copybook() {}

    /** Fails with a {@link FreshetException} that names the file and the line. */
    public static FixedLayout read(Path file, BinarySize sizes) {
        String name = Messages.printable(file.toString());
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new FreshetException(Fault.USAGE, name + ": too large for a copybook");
            }
            boolean wide = bytes.length > 0 && (bytes[0] & 0xFE) == 0xFE;
            boolean utf8 = Utf8.isValid(bytes, 0, bytes.length);
            return parse(name, new String(bytes, wide ? UTF_16 : utf8 ? UTF_8 : ISO_8859_1), sizes);
        } catch (IOException e) {
            throw new FreshetException(Fault.USAGE, name + ": cannot read the copybook: " + Messages.reason(e), e);
        }
    }

    /** Reads the text as if it were that of the named file. */
    public static FixedLayout parse(String name, String text, BinarySize sizes) {
        try {
            return new FieldPlacement(sizes).of(CopybookEntry.tree(CopybookSentence.split(text)));
        } catch (Mistake mistake) {
            throw new FreshetException(Fault.USAGE, name + ":" + mistake.line + ": " + mistake.getMessage());
        }
    }
}
