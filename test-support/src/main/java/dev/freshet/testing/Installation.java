package dev.freshet.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A server program on this computer. */
record Installation(Flavor flavor, Path program, String version) {
    /** The first on the PATH that is of this flavor by its own account: Debian's {@code mysqld} is MariaDB. */
    static Optional<Installation> find(Flavor flavor) {
        return programs("mysqld", "mariadbd")
                .map(Installation::identify)
                .filter(installation -> installation.flavor == flavor)
                .findFirst();
    }

    /** The program and the options that every run of it needs. */
    List<String> command(Path data) {
        List<String> command = new ArrayList<>(List.of(program.toString(), "--no-defaults", "--datadir=" + data));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--user=root");
        }
        return command;
    }

    /** Makes an empty server's files. That takes seconds, so it is done once per version and copied from then on. */
    void createDataFolder(Path data) throws IOException {
        Path template = Path.of(System.getProperty("java.io.tmpdir"))
                .resolve("freshet-empty-server-" + Integer.toHexString(version.hashCode()) + "-"
                        + System.getProperty("user.name"));
        if (!Files.isDirectory(template)) {
            createTemplate(template);
        }
        try (Stream<Path> files = Files.walk(template)) {
            for (Path file : files.toList()) {
                Files.copy(file, data.resolve(template.relativize(file)));
            }
        }
        // Each server makes up its own identity anew.
        Files.deleteIfExists(data.resolve("auto.cnf"));
    }

    static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    private void createTemplate(Path template) throws IOException {
        Path draft = Files.createTempDirectory("freshet-new-server");
        run(flavor == Flavor.MYSQL ? initializeMysql(draft) : initializeMariadb(draft));
        try {
            Files.move(draft, template);
        } catch (IOException e) {
            delete(draft);
            // Another JVM may have been quicker.
            if (!Files.isDirectory(template)) {
                throw e;
            }
        }
    }

    private List<String> initializeMysql(Path data) {
        List<String> command = command(data);
        command.addAll(List.of("--initialize-insecure", "--innodb-redo-log-capacity=8M"));
        return command;
    }

    private List<String> initializeMariadb(Path data) {
        Path installer = programs("mariadb-install-db", "mysql_install_db")
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("mariadb-install-db is not on the PATH"));
        List<String> command = command(data);
        command.set(0, installer.toString());
        command.addAll(
                List.of("--auth-root-authentication-method=normal", "--skip-test-db", "--innodb-log-file-size=8M"));
        return command;
    }

    private static Stream<Path> programs(String... names) {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "") + File.pathSeparator + "/usr/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable);
    }

    private static Installation identify(Path program) {
        String version = run(List.of(program.toString(), "--no-defaults", "--version"));
        return new Installation(version.contains("MariaDB") ? Flavor.MARIADB : Flavor.MYSQL, program, version);
    }

    private static String run(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
