package dev.freshet.cli.lazy;

import dev.freshet.lazy.LazySettings;
import dev.freshet.lazy.format.Format;
import dev.freshet.lazy.mseed.MiniSeedFormat;
import dev.freshet.lazy.text.CopybookFileFormat;
import dev.freshet.lazy.text.TextFileFormat;
import dev.freshet.pipeline.Units;
import dev.freshet.pipeline.copybook.Copybook;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.fixed.FixedFormat;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a repository is read, and where what is extracted from it is kept. */
final class LazyOptions {
    private static final long LEAST_MEMORY_BYTES = 64 << 20;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Holds metadata and the cache. Default: ~/.cache/freshet.")
    private @Nullable Path dataFolder;

    @Option(
            names = "--cache",
            paramLabel = "SIZE",
            description = "The most extracted data that is kept, uncompressed. Default: 1GiB.")
    private String cache = "1GiB";

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            description = "The most that a query holds before it spills to disk. Default: 1GiB.")
    private String memory = "1GiB";

    @Option(names = "--eager", description = "Loads everything first, into tables of its own, for comparison.")
    private boolean eager;

    @Option(names = "--view", paramLabel = "NAME=QUERY", description = "A transformation that the query may name.")
    private Map<String, String> views = new LinkedHashMap<>();

    @Option(
            names = "--sample-rows",
            paramLabel = "N",
            description = "How many rows of each CSV or JSON Lines file decide the columns' types. Default: all.")
    private long sampleRows = TextFileFormat.ALL_ROWS;

    @Option(
            names = "--copybook",
            paramLabel = "FILE",
            description = "Describes the records of files in no other format.")
    private @Nullable Path copybook;

    @Option(
            names = "--record",
            paramLabel = "fixed|rdw|bdw|lines",
            description = "What tells one such record from the next.")
    private FixedFormat.@Nullable Framing framing;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Of such records' text, as in IBM037; with no --copybook, of CSV and JSON that is not UTF-8.")
    private @Nullable Charset encoding;

    LazySettings settings(Path root, Map<String, String> environment) {
        if (sampleRows < 1) {
            throw new FreshetException(Fault.USAGE, "--sample-rows: give at least 1");
        }
        Charset ofText = copybook == null ? encoding : null;
        List<Format> formats = new ArrayList<>(List.of(
                new MiniSeedFormat(),
                TextFileFormat.csv(sampleRows, ofText),
                TextFileFormat.jsonLines(sampleRows, ofText)));
        if (copybook != null) {
            FixedFormat fixed = FixedFormat.of(Copybook.read(copybook, Copybook.BinarySize.IBM), framing);
            formats.add(new CopybookFileFormat(copybook, fixed, encoding));
        } else if (framing != null) {
            throw new FreshetException(Fault.USAGE, "--record needs --copybook");
        }
        if (size("--memory", memory) < LEAST_MEMORY_BYTES) {
            throw new FreshetException(Fault.USAGE, "--memory: give at least " + Units.formatSize(LEAST_MEMORY_BYTES));
        }
        Path data = dataFolder == null ? usersCache(environment) : dataFolder;
        return new LazySettings(root, data, formats, views, size("--cache", cache), size("--memory", memory), eager);
    }

    /** Not beside the repository, which is often somebody else's and read-only. */
    private static Path usersCache(Map<String, String> environment) {
        String caches = environment.getOrDefault("XDG_CACHE_HOME", "");
        String home = environment.getOrDefault("HOME", System.getProperty("user.home"));
        return (caches.isEmpty() ? Path.of(home, ".cache") : Path.of(caches)).resolve("freshet");
    }

    private static long size(String option, String text) {
        try {
            return text.equals("0") ? 0 : Units.size(text);
        } catch (IllegalArgumentException e) {
            throw new FreshetException(Fault.USAGE, option + ": " + e.getMessage(), e);
        }
    }
}
