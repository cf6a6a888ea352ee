package dev.freshet.connectors.mysql.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.freshet.records.bytes.ByteWriter;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The characters of a character set that is not Unicode, as the server itself converts them. Java lacks several of these
 * sets, and differs from the server in some characters of many others.
 */
final class ServerCodePage implements TextDecoder {
    private static final String GB_18030 = "gb18030";
    private static final int LONGEST_CODE = 4;

    /** GB 18030's codes for the planes above the first are a million, and follow a formula that Java knows. */
    private static final int FIRST_SUPPLEMENTARY_CODE = 0x9030_8130;

    private static final ByteRange ANY = new ByteRange(0x00, 0xFF);
    private static final ByteRange LEAD = new ByteRange(0x81, 0xFE);
    private static final ByteRange DIGIT = new ByteRange('0', '9');
    private static final ByteRange EUC = new ByteRange(0xA1, 0xFE);

    /** The values that one byte of a code may take. */
    private record ByteRange(int first, int last) {
        String asTable() {
            return IntStream.rangeClosed(first, last)
                    .mapToObj(value -> "SELECT x'" + HexFormat.of().toHexDigits((byte) value) + "' AS b")
                    .collect(joining(" UNION ALL ", "(", ")"));
        }
    }

    private final String name;

    /** Each character in UTF-8, by its code of one or two bytes. No code of two begins with a zero. */
    private final byte[] @Nullable [] shortCodes = new byte[1 << Short.SIZE][];

    private final Map<Integer, byte[]> longCodes = new HashMap<>();

    private ServerCodePage(String name) {
        this.name = name;
    }

    /** Empty for a character set whose codes have a form that is not known here. */
    static Optional<TextDecoder> read(SourceServer server, String name) {
        int longestCode = Integer.parseInt(
                server.query("SELECT maxlen FROM information_schema.character_sets WHERE character_set_name = ?", name)
                        .get(0)
                        .get(0));
        List<List<ByteRange>> forms = new ArrayList<>(List.of(List.of(ANY)));
        if (longestCode > 1) {
            forms.add(List.of(LEAD, new ByteRange(0x40, 0xFE)));
        }
        if (name.equals("ujis") || name.equals("eucjpms")) {
            forms.add(List.of(new ByteRange(0x8F, 0x8F), EUC, EUC));
        } else if (name.equals(GB_18030)) {
            forms.add(List.of(new ByteRange(0x81, 0x84), DIGIT, LEAD, DIGIT));
        } else if (longestCode > 2) {
            return Optional.empty();
        }
        ServerCodePage page = new ServerCodePage(name);
        forms.forEach(form -> page.learn(server, form));
        return Optional.of(page);
    }

    @Override
    public void decode(byte[] bytes, int from, int to, ByteWriter utf8) {
        int code = 0;
        int start = from;
        for (int at = from; at < to && at - start < LONGEST_CODE; at++) {
            code = code << Byte.SIZE | Byte.toUnsignedInt(bytes[at]);
            byte[] character = code >>> Short.SIZE == 0 ? shortCodes[code] : longCode(code, bytes, start);
            if (character != null) {
                utf8.write(character);
                start = at + 1;
                code = 0;
            }
        }
        if (start < to) {
            throw ServerCharsets.invalid(name);
        }
    }

    private byte @Nullable [] longCode(int code, byte[] bytes, int start) {
        if (name.equals(GB_18030) && Integer.compareUnsigned(code, FIRST_SUPPLEMENTARY_CODE) >= 0) {
            String text = new String(bytes, start, LONGEST_CODE, Charset.forName("GB18030"));
            return Character.isSupplementaryCodePoint(text.codePointAt(0)) ? text.getBytes(UTF_8) : null;
        }
        return longCodes.get(code);
    }

    /** Has the server convert every code of this form. It gives NULL or a question mark for one that is no character. */
    private void learn(SourceServer server, List<ByteRange> form) {
        String code =
                IntStream.range(0, form.size()).mapToObj(i -> "t" + i + ".b").collect(joining(", ", "CONCAT(", ")"));
        String tables = IntStream.range(0, form.size())
                .mapToObj(i -> form.get(i).asTable() + " t" + i)
                .collect(joining(", "));
        String text = "CONVERT(" + code + " USING " + TableName.quoted(name) + ")";
        for (List<String> row : server.query("SELECT HEX(" + code + "), HEX(CONVERT(" + text + " USING utf8mb4)) FROM "
                + tables + " WHERE CHAR_LENGTH(" + text + ") = 1")) {
            int number = HexFormat.fromHexDigits(row.get(0));
            byte[] character = HexFormat.of().parseHex(row.get(1));
            boolean converted = character.length > 0 && (character[0] != '?' || number == '?');
            if (converted && form.size() <= Short.BYTES) {
                shortCodes[number] = character;
            } else if (converted) {
                longCodes.put(number, character);
            }
        }
    }
}
