package dev.freshet.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Utf8;
import dev.freshet.records.type.BadValueException;
import java.nio.charset.Charset;

/** What text is taken to be when it is not UTF-8 and nothing says what it is. */
final class Windows1252 {
    private static final Charset CHARSET = Charset.forName("windows-1252");
    private static final char UNDEFINED = '\uFFFD';

    private Windows1252() {}

    /** The text, whichever of the two encodings it is in. It never fails, so it is not for values that are stored. */
    static String readEither(byte[] bytes, int from, int to) {
        return new String(bytes, from, to - from, Utf8.isValid(bytes, from, to) ? UTF_8 : CHARSET);
    }

    /** Text that is not valid UTF-8, as UTF-8; refused unless the file may be in Windows-1252. */
    static byte[] toUtf8(byte[] bytes, int from, int to, boolean allowed) {
        String text = new String(bytes, from, to - from, CHARSET);
        if (!allowed || text.indexOf(UNDEFINED) >= 0) {
            throw new BadValueException(Messages.quote(new String(bytes, from, to - from, UTF_8))
                    + " is not valid in the file's encoding; mend it, or set \"encoding\" in the source's format");
        }
        return text.getBytes(UTF_8);
    }
}
