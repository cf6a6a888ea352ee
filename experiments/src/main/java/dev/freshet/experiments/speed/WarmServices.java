package dev.freshet.experiments.speed;

import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.RunningService;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Freshet and Flink, both running, and loading the same files into empty tables round after round. Freshet's pipeline
 * holds a copy of every source, step and table for each round, so that one warm process serves them all.
 */
final class WarmServices implements AutoCloseable {
    private static final List<String> SECTIONS = List.of("sources:\n", "steps:\n", "tables:\n");

    private final SpeedRig bench;
    private final String pipeline;
    private final List<String> tables;
    private final RunningService freshet;
    private @Nullable PeerProcess flink;
    private int round;

    /** Takes the text of the pipeline. */
    WarmServices(SpeedRig bench, String pipeline) throws Exception {
        this.bench = bench;
        this.pipeline = pipeline;
        this.tables = namesIn(this.pipeline.substring(this.pipeline.indexOf("tables:\n")));
        this.freshet = bench.freshet(copies(bench.runs() + 1));
    }

    TestDatabase database() {
        return freshet.database();
    }

    /** What follows the names of the latest round's tables. */
    String suffix() {
        return "_" + round;
    }

    /** Starts a round. */
    double timeFreshet(Map<String, Path> files) throws InterruptedException {
        round++;
        IdleWait.await();
        return freshet.send(files.entrySet().stream()
                .collect(Collectors.toMap(file -> file.getKey() + suffix(), Map.Entry::getValue)));
    }

    /** Throws unless Flink's tables come to equal those of Freshet's latest round. */
    double timeFlink(Map<String, Path> files, String... scripts) throws IOException {
        try (TestDatabase own = bench.mysql().newDatabase()) {
            tables.forEach(table ->
                    own.execute("create table " + table + " like " + database().name() + "." + table + suffix()));
            Map<String, Object> variables = new HashMap<>(Map.of("jdbc", PeerProcess.sinkOptions(own)));
            for (Map.Entry<String, Path> file : files.entrySet()) {
                variables.put(file.getKey(), PeerProcess.withoutHeader(file.getValue(), bench.workspace()));
            }
            flink = flink == null ? new PeerProcess() : flink;
            double seconds = flink.time(variables, scripts);
            for (String table : tables) {
                if (!checksum(own, table).equals(checksum(database(), table + suffix()))) {
                    throw new IllegalStateException("Freshet and Flink disagree on " + table);
                }
            }
            return seconds;
        }
    }

    @Override
    public void close() throws IOException {
        try (freshet) {
            if (flink != null) {
                flink.close();
            }
        }
    }

    private String copies(int rounds) {
        String names = "\\b(" + String.join("|", namesIn(pipeline)) + ")\\b";
        String[] parts = pipeline.split(String.join("|", SECTIONS), -1);
        StringBuilder all = new StringBuilder(parts[0]);
        for (int section = 0; section < SECTIONS.size(); section++) {
            all.append(SECTIONS.get(section));
            for (int copy = 1; copy <= rounds; copy++) {
                all.append(parts[section + 1].replaceAll(names, "$1_" + copy));
            }
        }
        return all.toString();
    }

    private static List<String> namesIn(String yaml) {
        return Pattern.compile("(?m)^  (\\w+):")
                .matcher(yaml)
                .results()
                .map(entry -> entry.group(1))
                .toList();
    }

    static List<String> checksum(TestDatabase database, String table) {
        List<String> columns = database.rows(
                "select column_name from information_schema.columns where table_schema = database() and table_name = '"
                        + table + "' order by 1");
        return database.rows(
                "select count(*), sum(crc32(concat_ws('|', " + String.join(", ", columns) + "))) from " + table);
    }
}
