package dev.freshet.formats;

/** The start of a file's content, from which its layout is found out. */
final class Sample {
    private static final int MAX_RECORDS = 4_096;

    private final byte[] bytes;
    private final int length;
    private final boolean wholeFile;

    Sample(byte[] bytes, int length, boolean wholeFile) {
        this.bytes = bytes;
        this.length = length;
        this.wholeFile = wholeFile;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    boolean isBlank() {
        return wholeFile && firstVisible() < 0;
    }

    /** The first byte that is no space or control character, else -1. */
    int firstVisible() {
        for (int at = 0; at < length; at++) {
            if ((bytes[at] & 0xFF) > ' ') {
                return bytes[at] & 0xFF;
            }
        }
        return -1;
    }

    /** A line feed, unless the first line ends as on an old Mac. Carriage returns before a line feed are dropped. */
    byte lineEnd() {
        int at = ByteSearch.indexOfEither(bytes, 0, length, (byte) '\n', (byte) '\r');
        while (at < length && bytes[at] == '\r') {
            at++;
        }
        return (byte) (at < length && bytes[at] != '\n' ? '\r' : '\n');
    }

    /** The first whole records from a position on. */
    Records records(RecordScanner scanner, Position from) {
        Records records = new Records(MAX_RECORDS, scanner.findsLines());
        long line = from.line();
        int at = (int) from.offset();
        while (at < length && records.count() < MAX_RECORDS) {
            int end = scanner.findEnd(bytes, at, length, wholeFile);
            if (end == RecordScanner.NEEDS_MORE) {
                break;
            }
            records.add(Math.min(end + 1, length) - at, line, end < length, scanner.metQuote());
            line += 1 + scanner.quotedLineEnds();
            at = end + 1;
        }
        records.copyText(bytes, (int) from.offset());
        return records;
    }
}
