package dev.freshet.lazy.mseed;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The channel that a record belongs to.
 *
 * @param written the bytes that name it, by which the next record is seen to share it
 */
record SourceIdentifier(byte[] written, String network, String station, String location, String channel) {
    static final SourceIdentifier NONE = new SourceIdentifier(new byte[] {0}, "", "", "", "");

    private static final String FDSN = "FDSN:";

    /** Station (5), location (2), channel (3) and network (2), each padded. */
    static SourceIdentifier ofCodes(byte[] written) {
        String codes = new String(written, ISO_8859_1);
        return new SourceIdentifier(
                written,
                codes.substring(10, 12).trim(),
                codes.substring(0, 5).trim(),
                codes.substring(5, 7).trim(),
                codes.substring(7, 10).trim());
    }

    /** {@code FDSN:NET_STA_LOC_B_S_SS}. An identifier of any other kind is shown whole, as the station. */
    static SourceIdentifier ofIdentifier(byte[] written) {
        String identifier = new String(written, UTF_8);
        String[] parts = identifier.split("_", -1);
        if (!identifier.startsWith(FDSN) || parts.length != 6) {
            return new SourceIdentifier(written, "", identifier, "", "");
        }
        boolean isShort = parts[3].length() <= 1 && parts[4].length() <= 1 && parts[5].length() <= 1;
        String channel = String.join(isShort ? "" : "_", parts[3], parts[4], parts[5]);
        return new SourceIdentifier(written, parts[0].substring(FDSN.length()), parts[1], parts[2], channel);
    }
}
