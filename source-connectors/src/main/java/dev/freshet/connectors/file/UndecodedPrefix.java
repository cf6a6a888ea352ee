package dev.freshet.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.formats.input.FileContent;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Optional;

/**
 * Migrates the first release's cursors of files that it took for Windows-1252. It counted and hashed their bytes as they
 * lay on disk. Such a file needs its encoding set today, and positions then count its text in UTF-8.
 *
 * @param end the same place as today's readers count it
 * @param digest of the bytes before it, as the first release fed it
 */
public record UndecodedPrefix(FilePosition end, MessageDigest digest) {
    private static final int BUFFER_BYTES = 64 << 10;

    /** Empty unless the format's encoding has one byte for each character, and the file reaches that far. */
    public static Optional<UndecodedPrefix> of(Path file, FileFormat format, FilePosition released) {
        Charset encoding = format.encoding();
        if (encoding == null
                || format.fixed() != null
                || !encoding.canEncode()
                || encoding.newEncoder().maxBytesPerChar() > 1) {
            return Optional.empty();
        }
        MessageDigest digest = Digest.sha256();
        long decodedBytes = 0;
        try (FileContent raw =
                FileContent.open(file.toString(), Files.newInputStream(file), format.withEncoding(UTF_8))) {
            for (long left = released.offset(); left > 0; left -= BUFFER_BYTES) {
                byte[] bytes = raw.stream().readNBytes((int) Math.min(left, BUFFER_BYTES));
                if (bytes.length < Math.min(left, BUFFER_BYTES)) {
                    return Optional.empty();
                }
                digest.update(bytes);
                decodedBytes += new String(bytes, encoding).getBytes(UTF_8).length;
            }
        } catch (IOException e) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT,
                    "cannot read " + Messages.printable(file.toString()) + ": " + Messages.reason(e),
                    e);
        }
        return Optional.of(new UndecodedPrefix(new FilePosition(decodedBytes, released.line()), digest));
    }
}
