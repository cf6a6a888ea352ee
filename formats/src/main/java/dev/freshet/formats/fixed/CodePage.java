package dev.freshet.formats.fixed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;

/** The encoding of a record that cannot be decoded as a whole, because its widths count bytes. */
public final class CodePage {
    /** Text is passed on as it is, and must be UTF-8. */
    static final CodePage PLAIN = new CodePage(null, false);

    /** All code pages of EBCDIC for Latin letters agree on these. */
    private static final String INVARIANT =
            " +<=>%&*\"'(),_-./:;?0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    private static final int NEVER_UTF_8 = 0xFF;
    private static final char UNDEFINED = '\uFFFD';
    private static final int EBCDIC_SPACE = 0x40;
    private static final int EBCDIC_ZERO = 0xF0;

    private final @Nullable Charset charset;
    private final boolean singleBytes;
    private final boolean invariantOnly;
    private final char[] characters = new char[256];

    private CodePage(@Nullable Charset charset, boolean invariantOnly) {
        this.charset = charset;
        this.invariantOnly = invariantOnly;
        this.singleBytes =
                charset != null && charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1;
        for (int code = 0; code < characters.length; code++) {
            String text = new String(new byte[] {(byte) code}, charset == null ? UTF_8 : charset);
            characters[code] = text.length() == 1 ? text.charAt(0) : UNDEFINED;
        }
    }

    public static CodePage of(@Nullable Charset charset) {
        return charset == null || charset.equals(UTF_8) ? PLAIN : new CodePage(charset, false);
    }

    /** EBCDIC of no known code page. A character that depends on that becomes a byte which UTF-8 never holds. */
    static CodePage anyEbcdic() {
        return new CodePage(Charset.forName("IBM037"), true);
    }

    /** Whether the bytes have more of EBCDIC's spaces and digits than of ASCII's. */
    static boolean looksLikeEbcdic(byte[] bytes, int from, int to) {
        int lead = 0;
        for (int at = from; at < to; at++) {
            int code = bytes[at] & 0xFF;
            lead += code == EBCDIC_SPACE || (code >= EBCDIC_ZERO && code <= EBCDIC_ZERO + 9) ? 1 : 0;
            lead -= code == ' ' || (code >= '0' && code <= '9') ? 1 : 0;
        }
        return lead > 0;
    }

    boolean isEbcdic() {
        return characters[EBCDIC_ZERO] == '0';
    }

    /** What the byte is on its own. */
    char character(byte code) {
        return characters[code & 0xFF];
    }

    /** Appends the text as UTF-8, with a space for each zero byte. */
    public void decode(byte[] bytes, int from, int to, ByteWriter out) {
        if (charset != null && !singleBytes) {
            out.write(strictly(charset, bytes, from, to));
            return;
        }
        for (int at = from; at < to; at++) {
            char character = character(bytes[at]);
            if (invariantOnly && !Character.isISOControl(character) && INVARIANT.indexOf(character) < 0) {
                out.writeByte(NEVER_UTF_8);
            } else if (character < 0x80) {
                out.writeByte(character == 0 ? ' ' : character);
            } else if (charset == null) {
                out.writeByte(bytes[at]);
            } else if (character == UNDEFINED) {
                throw notText(charset);
            } else if (character < 0x800) {
                out.writeByte(0xC0 | character >> 6).writeByte(0x80 | (character & 0x3F));
            } else {
                out.write(String.valueOf(character));
            }
        }
    }

    static String strictly(Charset charset, byte[] bytes, int from, int to) {
        try {
            return charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString()
                    .replace('\0', ' ');
        } catch (CharacterCodingException e) {
            throw notText(charset);
        }
    }

    private static BadValueException notText(Charset charset) {
        return new BadValueException("it is not text in " + charset + "; check \"encoding\" in the source's format");
    }
}
