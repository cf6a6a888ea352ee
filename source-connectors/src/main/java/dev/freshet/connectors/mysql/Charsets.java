package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import com.mysql.cj.CharsetMapping;
import dev.freshet.records.type.BadValueException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.stream.IntStream;

/** MySQL's character sets, in Java. */
final class Charsets extends CharsetMapping {
    /** MySQL's latin1 is Windows-1252, with the five bytes that it leaves out standing for themselves. */
    private static final String LATIN_1 = IntStream.range(0, 256)
            .mapToObj(code -> new String(new byte[] {(byte) code}, Charset.forName("windows-1252"))
                    .replace('\uFFFD', (char) code))
            .collect(joining());

    private Charsets() {}

    static boolean isKnown(String name) {
        return needsNoDecoding(name) || getStaticJavaEncodingForMysqlCharset(name) != null;
    }

    static boolean needsNoDecoding(String name) {
        return name.isEmpty() || name.startsWith("utf8") || name.equals("ascii");
    }

    static String decode(String name, byte[] bytes, int from, int to) {
        if (name.equals("latin1")) {
            char[] text = new char[to - from];
            for (int i = 0; i < text.length; i++) {
                text[i] = LATIN_1.charAt(bytes[from + i] & 0xFF);
            }
            return new String(text);
        }
        try {
            // Java's plain UTF-16 and UTF-32 would swallow a leading byte-order mark.
            String encoding = getStaticJavaEncodingForMysqlCharset(name).replaceFirst("^UTF-(16|32)$", "$0BE");
            return Charset.forName(encoding)
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes, from, to - from))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new BadValueException("the text is not valid " + name);
        }
    }
}
