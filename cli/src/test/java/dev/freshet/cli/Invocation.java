package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.cli.console.StopSignal;
import dev.freshet.cli.console.Terminal;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A command that was run within this JVM, and what it printed. */
public record Invocation(int exitCode, String out, String err) {
    /** A list among the arguments stands for its items. */
    public static Invocation of(Object... arguments) {
        return in(Map.of(), arguments);
    }

    public static Invocation in(Map<String, String> environment, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Freshet.run(
                new Terminal(out, err, environment, false),
                new StopSignal(),
                words(arguments).toArray(String[]::new));
        return new Invocation(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    public static List<String> words(Object... arguments) {
        return Stream.of(arguments)
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(String::valueOf)
                .toList();
    }

    /** The rows of a query, as CSV lines. */
    public static List<String> rows(Object pipelineAndOptions, String query) {
        return of("sql", pipelineAndOptions, query, "--format", "csv")
                .exitedWith(0)
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    public Invocation exitedWith(int expected) {
        assertThat(exitCode).as("the exit code, after:%n%s%s", out, err).isEqualTo(expected);
        return this;
    }

    /** The one line that a failure must be. */
    public String failedWith(int expected) {
        List<String> lines = exitedWith(expected)
                .err
                .lines()
                .filter(line -> !line.startsWith("warehouse: "))
                .toList();
        assertThat(lines)
                .singleElement()
                .asString()
                .startsWith("freshet: ")
                .doesNotContain("Exception", "internal error");
        return lines.get(0);
    }
}
