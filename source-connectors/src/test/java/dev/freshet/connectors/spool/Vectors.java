package dev.freshet.connectors.spool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** The calls, bytes and changes that the C library and the agent are both held to. */
final class Vectors {
    static final Path LIBRARY = Path.of(System.getProperty("freshet.root", ".."), "source-flow-regulator/src")
            .toAbsolutePath();
    static final String HEAD = "head";
    static final String FIRST = "0000000000000001.spool";
    static final String SECOND = "0000000000000002.spool";
    static final List<String> FILES = List.of(HEAD, FIRST, SECOND);
    static final int SEGMENT_BYTES = 128;

    private Vectors() {}

    /** What follows a word, on each line that starts with it. */
    static List<String> lines(String word) throws IOException {
        return Files.readAllLines(LIBRARY.resolve("test/c/vectors.txt")).stream()
                .filter(line -> line.startsWith(word + " "))
                .map(line -> line.substring(word.length() + 1))
                .toList();
    }

    static byte[] bytes(String file) throws IOException {
        byte[] start = HexFormat.of().parseHex(String.join("", lines(file)).replace(" ", ""));
        return file.equals(HEAD) ? start : Arrays.copyOf(start, SEGMENT_BYTES);
    }

    static void write(Path folder) throws IOException {
        for (String file : FILES) {
            write(folder.resolve(file), bytes(file));
        }
    }

    /** As a new file: some file systems write one to disk at once if it was truncated. */
    static void write(Path file, byte[] bytes) throws IOException {
        Files.deleteIfExists(file);
        Files.write(file, bytes);
    }
}
