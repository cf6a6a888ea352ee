package dev.freshet.formats.input;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.FileFormat.Syntax;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file's text: unzipped, without its byte-order mark, and in UTF-8 unless its records have fixed widths. */
public final class FileContent implements AutoCloseable {
    private static final int GZIP_BUFFER_BYTES = 64 << 10;
    private static final int SIGNATURE_BYTES = 4;
    /** "PAR1" and the first byte of what follows it, since a header may start with those letters too. */
    private static final byte[] PARQUET = {'P', 'A', 'R', '1', 0x15};

    private static final String GZIP = "1f8b08";
    private static final Map<String, String> OTHER_FORMATS = Map.of(
            "504b0304", "a zip archive or a spreadsheet",
            "d0cf11e0", "an Excel workbook",
            "28b52ffd", "compressed with Zstandard",
            "fd377a58", "compressed with xz");
    /** UTF-32LE comes first, because its mark starts with that of UTF-16LE. */
    private static final List<Charset> MARKED =
            List.of(Charset.forName("UTF-32LE"), Charset.forName("UTF-32BE"), UTF_8, UTF_16LE, UTF_16BE);

    private final CountingStream file;
    private final InputStream stream;
    private final @Nullable Syntax syntax;
    private final boolean encodingKnown;
    private final @Nullable Charset undecodedAs;

    private FileContent(CountingStream file, @Nullable Syntax syntax, FileFormat format) throws IOException {
        this.file = file;
        PushbackInputStream bytes = new PushbackInputStream(file, PARQUET.length);
        if (signature(bytes).startsWith(GZIP)) {
            bytes = new PushbackInputStream(new GZIPInputStream(bytes, GZIP_BUFFER_BYTES), PARQUET.length);
        }
        this.syntax = Arrays.equals(peek(bytes, PARQUET.length), PARQUET) ? Syntax.PARQUET : syntax;
        String otherFormat = OTHER_FORMATS.get(signature(bytes));
        FixedFormat fixed = format.fixed();
        boolean binary = fixed != null && fixed.layout().hasBinaryFields();
        if (otherFormat != null && !binary) {
            throw new UnusableFileException("it is " + otherFormat + "; save it as CSV or JSON, plain or gzipped");
        }
        boolean blocked = fixed != null && fixed.framing() == FixedFormat.Framing.BDW;
        Charset encoding =
                binary || blocked ? format.encoding() : takeEncoding(bytes, format.encoding(), fixed == null);
        this.encodingKnown = encoding != null;
        // Widths count bytes, so fixed-width text is decoded field by field, unless a character takes two or four.
        this.undecodedAs = fixed != null && encoding != null && (binary || !isWide(encoding)) ? encoding : null;
        this.stream = blocked
                ? new UnblockingStream(bytes)
                : encoding == null || encoding.equals(UTF_8) || undecodedAs != null
                        ? bytes
                        : new TranscodingStream(bytes, encoding);
    }

    /** The name may tell the syntax. The stream is closed with the content, or at once if this fails. */
    public static FileContent open(String name, InputStream bytes, FileFormat format) throws IOException {
        CountingStream file = new CountingStream(bytes);
        try {
            return new FileContent(file, format.syntax() == null ? syntaxOf(name) : format.syntax(), format);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    public InputStream stream() {
        return stream;
    }

    /** What the user or the extension says, if either does. */
    public @Nullable Syntax syntax() {
        return syntax;
    }

    /** If so, the stream is of no use. */
    public boolean isParquet() {
        return syntax == Syntax.PARQUET;
    }

    /** By its {@link #syntax}, or else by its look. */
    public boolean isJson(boolean startsAsJson) {
        return syntax == null ? startsAsJson : syntax == Syntax.JSONL;
    }

    /** Whether the user or a byte-order mark has said it. */
    public boolean isEncodingKnown() {
        return encodingKnown;
    }

    /** The encoding that the stream is still in, where that is known and its records have fixed widths. */
    public @Nullable Charset undecodedAs() {
        return undecodedAs;
    }

    public boolean isTranscoded() {
        return stream instanceof TranscodingStream;
    }

    public long fileBytesRead() {
        return file.count;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private static @Nullable Syntax syntaxOf(String path) {
        String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "csv" -> Syntax.CSV;
            case "tsv", "tab" -> Syntax.TSV;
            case "parquet" -> Syntax.PARQUET;
            case "jsonl", "ndjson", "json" -> Syntax.JSONL;
            default -> null;
        };
    }

    private static boolean isWide(Charset encoding) {
        return encoding.name().matches(".*UTF-(16|32).*");
    }

    /** The encoding that a byte-order mark gives, else the declared one. */
    private static @Nullable Charset takeEncoding(PushbackInputStream bytes, @Nullable Charset declared, boolean isText)
            throws IOException {
        String signature = signature(bytes);
        for (Charset encoding : MARKED) {
            byte[] mark = "\uFEFF".getBytes(encoding);
            if (signature.startsWith(HexFormat.of().formatHex(mark))) {
                bytes.readNBytes(mark.length);
                return encoding;
            }
        }
        boolean littleEndian = signature.matches("(?!00)..00(?!00)..00");
        if (declared == null && isText && (littleEndian || signature.matches("00(?!00)..00(?!00).."))) {
            throw new UnusableFileException("it is not UTF-8, and has no byte-order mark; set encoding: "
                    + (littleEndian ? UTF_16LE : UTF_16BE) + " in the source's format");
        }
        return littleEndian && UTF_16.equals(declared) ? UTF_16LE : declared;
    }

    /** The first bytes in hexadecimal. They stay in the stream. */
    private static String signature(PushbackInputStream bytes) throws IOException {
        return HexFormat.of().formatHex(peek(bytes, SIGNATURE_BYTES));
    }

    private static byte[] peek(PushbackInputStream bytes, int count) throws IOException {
        byte[] first = bytes.readNBytes(count);
        bytes.unread(first);
        return first;
    }

    private static final class CountingStream extends FilterInputStream {
        private long count;

        CountingStream(InputStream in) {
            super(in);
        }

        @Override
        public int read() throws IOException {
            int next = in.read();
            count += next < 0 ? 0 : 1;
            return next;
        }

        @Override
        public int read(byte[] into, int from, int length) throws IOException {
            int read = in.read(into, from, length);
            count += Math.max(0, read);
            return read;
        }

        /** Gzip asks this to learn whether another member follows. A pipe cannot tell, so let it try. */
        @Override
        public int available() {
            return 1;
        }
    }
}
