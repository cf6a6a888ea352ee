package dev.freshet.connectors.mysql.server;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One server's character sets. Those of Unicode are decoded by rule, and every other by the server's {@link ServerCodePage}. */
public final class ServerCharsets {
    private final SourceServer server;
    private final Map<String, Optional<TextDecoder>> decoders = new HashMap<>();

    ServerCharsets(SourceServer server) {
        this.server = server;
    }

    public static boolean needsNoDecoding(String name) {
        return name.isEmpty() || name.startsWith("utf8") || name.equals("ascii");
    }

    static BadValueException invalid(String name) {
        return new BadValueException("the text is not valid " + name + ", or has a character that Unicode lacks");
    }

    /** Empty for a character set that cannot be read. */
    public Optional<TextDecoder> decoder(String name) {
        return decoders.computeIfAbsent(name, this::find);
    }

    private Optional<TextDecoder> find(String name) {
        return switch (name) {
            case "ucs2", "utf16" -> Optional.of(utf16(name, UTF_16BE));
            case "utf16le" -> Optional.of(utf16(name, UTF_16LE));
            case "utf32" -> Optional.of(ServerCharsets::decodeUtf32);
            default -> ServerCodePage.read(server, name);
        };
    }

    private static TextDecoder utf16(String name, Charset byteOrder) {
        return (bytes, from, to, utf8) -> {
            try {
                utf8.write(byteOrder
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes, from, to - from))
                        .toString());
            } catch (CharacterCodingException e) {
                throw invalid(name);
            }
        };
    }

    /** Java's own decoders of UTF-32 all drop a leading U+FEFF. */
    private static void decodeUtf32(byte[] bytes, int from, int to, ByteWriter utf8) {
        StringBuilder text = new StringBuilder();
        for (ByteBuffer in = ByteBuffer.wrap(bytes, from, to - from); in.hasRemaining(); ) {
            int codePoint = in.remaining() < Integer.BYTES ? -1 : in.getInt();
            if (!Character.isValidCodePoint(codePoint) || Character.getType(codePoint) == Character.SURROGATE) {
                throw invalid("utf32");
            }
            text.appendCodePoint(codePoint);
        }
        utf8.write(text.toString());
    }
}
