package dev.freshet.testing;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a release has left on disk, as {@code test-support/released} keeps it. */
public final class ReleasedFixture {
    private static final Path RELEASE =
            Path.of(System.getProperty("freshet.root"), "test-support", "released", "389e2be");

    private ReleasedFixture() {}

    public static Path file(String name) {
        return RELEASE.resolve(name);
    }

    /** Unpacks an archive, and puts the pipeline that wrote it beside it. Returns that pipeline's file. */
    public static Path unpack(String archive, String pipeline, Path folder) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(file(archive + ".zip"));
                Stream<Path> entries = Files.walk(zip.getPath(""))) {
            for (Path entry : entries.toList()) {
                Path target = folder.resolve(entry.toString());
                if (Files.isDirectory(entry)) {
                    Files.createDirectories(target);
                } else {
                    Files.copy(entry, target);
                }
            }
        }
        return Files.copy(file(pipeline).resolve("pipeline.yaml"), folder.resolve("pipeline.yaml"));
    }

    /** The rows that each table of a pipeline must end with, as lines of CSV. */
    public static Map<String, List<String>> expectedTables(String pipeline) throws IOException {
        Map<String, List<String>> tables = new TreeMap<>();
        try (Stream<Path> files = Files.list(file(pipeline).resolve("expected"))) {
            for (Path file : files.toList()) {
                List<String> lines = Files.readAllLines(file);
                tables.put(file.getFileName().toString().replace(".csv", ""), lines.subList(1, lines.size()));
            }
        }
        return tables;
    }
}
