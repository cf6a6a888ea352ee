package dev.freshet.services.soap;

import com.ctc.wstx.util.XmlChars;
import java.util.Locale;

/** Makes any name an XML name as SQL/XML does: {@code unit price} becomes {@code unit_x0020_price}. */
public final class XmlNames {
    private XmlNames() {}

    /** No two names have the same escape. */
    public static String escape(String name) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean plain = isAllowed(c, i == 0) && !name.startsWith("_x", i);
            escaped.append(plain ? String.valueOf(c) : String.format(Locale.ROOT, "_x%04X_", (int) c));
        }
        return escaped.toString();
    }

    private static boolean isAllowed(char c, boolean first) {
        if (c < 0x100) {
            boolean letter = Character.isLetter(c) && (c < 0x80 || c >= 0xC0);
            return letter || c == '_' || (!first && (Character.isDigit(c) || c == '-' || c == '.'));
        }
        return !Character.isSurrogate(c) && (first ? XmlChars.is10NameStartChar(c) : XmlChars.is10NameChar(c));
    }
}
