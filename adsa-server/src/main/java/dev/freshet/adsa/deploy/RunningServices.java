package dev.freshet.adsa.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * Finds a user's services from any working directory: each leaves a link to its data folder in the user's state folder.
 * The links are a convenience, so no failure to keep them stops anything.
 */
public final class RunningServices {
    private final Optional<Path> links;

    public RunningServices(Map<String, String> environment) {
        links = folderIn(environment, "XDG_STATE_HOME")
                .or(() -> folderIn(environment, "HOME").map(home -> home.resolve(".local/state")))
                .map(state -> state.resolve("freshet/running"));
    }

    /** Lists the folder until the result is closed, and clears away links to folders that are gone. */
    public AutoCloseable list(DataFolder folder) {
        if (links.isEmpty()) {
            return () -> {};
        }
        Path target = folder.path().toAbsolutePath().normalize();
        Path link = links.get()
                .resolve(UUID.nameUUIDFromBytes(target.toString().getBytes(UTF_8))
                        .toString());
        try {
            Files.createDirectories(links.get());
            entries(links.get()).filter(old -> !Files.exists(old)).forEach(RunningServices::remove);
            Files.deleteIfExists(link);
            Files.createSymbolicLink(link, target);
        } catch (IOException | UnsupportedOperationException e) {
            LoggerFactory.getLogger(RunningServices.class).debug("cannot list the service in {}", link, e);
        }
        return () -> remove(link);
    }

    /** Those whose data folders are in this directory's {@code .freshet}; if there are none, all the user's. */
    public List<DataFolder> near(Path directory) {
        List<DataFolder> here = live(entries(directory.resolve(".freshet")));
        return here.isEmpty()
                ? live(links.stream().flatMap(RunningServices::entries).flatMap(RunningServices::target))
                : here;
    }

    private static Optional<Path> folderIn(Map<String, String> environment, String variable) {
        return Optional.ofNullable(environment.get(variable)).map(Path::of).filter(Path::isAbsolute);
    }

    private static List<DataFolder> live(Stream<Path> folders) {
        return folders.sorted()
                .map(DataFolder::new)
                .filter(folder -> folder.announced(DataFolder.Role.API).isPresent())
                .toList();
    }

    private static Stream<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList().stream();
        } catch (IOException noSuchFolder) {
            return Stream.empty();
        }
    }

    private static Stream<Path> target(Path link) {
        try {
            return Stream.of(Files.readSymbolicLink(link));
        } catch (IOException goneMeanwhile) {
            return Stream.empty();
        }
    }

    private static void remove(Path link) {
        try {
            Files.deleteIfExists(link);
        } catch (IOException e) {
            LoggerFactory.getLogger(RunningServices.class).debug("cannot remove {}", link, e);
        }
    }
}
