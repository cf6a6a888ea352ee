package dev.freshet.formats.input;

/** The start of a file's content, from which its layout is found out. */
public final class FileSample {
    private static final int MAX_RECORDS = 4_096;

    private final byte[] bytes;
    private final int length;
    private final boolean wholeFile;

    FileSample(byte[] bytes, int length, boolean wholeFile) {
        this.bytes = bytes;
        this.length = length;
        this.wholeFile = wholeFile;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public boolean isBlank() {
        return wholeFile && firstVisible() < 0;
    }

    /** The first byte that is no space or control character, else -1. */
    public int firstVisible() {
        for (int at = 0; at < length; at++) {
            if ((bytes[at] & 0xFF) > ' ') {
                return bytes[at] & 0xFF;
            }
        }
        return -1;
    }

    /** A line feed, unless the first line ends as on an old Mac. Carriage returns before a line feed are dropped. */
    public byte lineEnd() {
        int at = ByteSearch.indexOfEither(bytes, 0, length, (byte) '\n', (byte) '\r');
        while (at < length && bytes[at] == '\r') {
            at++;
        }
        // A dump leaves a value's carriage return as it is, and escapes the line feed after it.
        return (byte) (at < length && bytes[at] != '\n' && bytes[at] != '\\' ? '\r' : '\n');
    }

    public RecordBatch lines() {
        return records(RecordScanner.ofLines(lineEnd()), FilePosition.START);
    }

    /** The first whole records from a position on. */
    public RecordBatch records(RecordScanner scanner, FilePosition from) {
        return RecordBatch.scan(scanner, bytes, from, length, wholeFile, MAX_RECORDS);
    }
}
