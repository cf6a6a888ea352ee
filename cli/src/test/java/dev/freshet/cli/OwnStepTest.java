package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs {@code examples/own-step} as its page says to. */
class OwnStepTest {
    private static final Path EXAMPLE = Path.of(System.getProperty("freshet.root"), "examples", "own-step");

    @Test
    void aJarOnTheClassPathAddsAKindOfStep(@TempDir Path folder) throws IOException {
        Path classes = folder.resolve("classes");
        Path jar = folder.resolve("words.jar");
        run("javac", "-cp", System.getProperty("java.class.path"), "-d", classes, EXAMPLE.resolve("src/Words.java"));
        run("jar", "cf", jar, "-C", classes, ".", "-C", EXAMPLE.resolve("resources"), ".");
        List<String> pipeline =
                Invocation.words(EXAMPLE.resolve("pipeline.yaml"), "--data-dir", folder.resolve("data"));
        assertThat(Invocation.of("validate", pipeline).failedWith(2)).contains("unknown key \"words\"");

        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader withJar = new URLClassLoader(new URL[] {jar.toUri().toURL()}, original)) {
            Thread.currentThread().setContextClassLoader(withJar);
            Invocation.of("load", pipeline, EXAMPLE.resolve("reviews.csv")).exitedWith(0);
            assertThat(Invocation.rows(pipeline, "select * from word_count"))
                    .containsExactlyInAnyOrder("good,3", "tea,1", "kettle,1", "mug,1");
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    private static void run(String tool, Object... arguments) {
        String[] words = Invocation.words(arguments).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }
}
