package dev.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The programs that only some tests need. A test that asks for a missing one is skipped, and says so. */
public enum Toolchain {
    C("gcc", "echo '#include <stdio.h>' | cc -E -"),
    BERKELEY_DB("gcc, patch and libdb-dev", "command -v patch && echo '#include <db.h>' | cc -E -"),
    CHROMIUM("chromium", "command -v chromium"),
    GNUCOBOL("gnucobol", "cobc --version");

    private final String packages;
    private final String probe;

    Toolchain(String packages, String probe) {
        this.packages = packages;
        this.probe = probe;
    }

    public void require() throws IOException, InterruptedException {
        Process process = new ProcessBuilder("sh", "-c", probe)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        if (process.waitFor() != 0) {
            SharedServers.skip("this test needs " + packages);
        }
    }

    /** Runs a program that must succeed, on a short input, and returns what it printed. */
    public static String run(Path folder, String input, Object... command) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(Stream.of(command).map(String::valueOf).toList());
        Process process =
                builder.directory(folder.toFile()).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new AssertionError(builder.command() + " ended with " + process.exitValue() + ":\n" + output);
        }
        return output;
    }
}
