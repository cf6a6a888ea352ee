package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.adsa.FreshetServer;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server within a Java program. */
class EmbeddedServerTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("freshet.root"), "examples", "embedded-server");

    @TempDir
    Path folder;

    @Test
    void theExampleLoadsASaleAtEachRun() throws Exception {
        Path pipeline = Files.copy(EXAMPLE.resolve("pipeline.yaml"), folder.resolve("pipeline.yaml"));
        String[] compilation = Invocation.words(
                        "-cp", System.getProperty("java.class.path"), "-d", folder, EXAMPLE.resolve("src/Kiosk.java"))
                .toArray(String[]::new);
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, compilation))
                .isZero();

        try (URLClassLoader example = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            for (int run = 0; run < 2; run++) {
                example.loadClass("Kiosk").getMethod("main", String[].class).invoke(null, (Object)
                        new String[] {pipeline.toString()});
            }
        }

        assertThat(Invocation.rows(pipeline, "select * from takings")).containsExactly("tea,500");
    }

    @Test
    void commandsFindItAndASecondOneIsRefused() throws Exception {
        Path pipeline = Files.copy(EXAMPLE.resolve("pipeline.yaml"), folder.resolve("pipeline.yaml"));
        FreshetServer.Builder builder =
                FreshetServer.builder(pipeline).variables(Map.of()).listen("0");

        try (FreshetServer server = builder.start()) {
            assertThatThrownBy(builder::start).hasMessageContaining("is in use by another Freshet");
            Invocation.of("send", pipeline, Files.writeString(folder.resolve("sales.csv"), "item,cents\nbun,3\n"))
                    .exitedWith(0);

            assertThat(server.stop()).isTrue();
            server.await();
        }

        assertThat(Invocation.rows(pipeline, "select * from takings")).containsExactly("bun,3");
    }
}
