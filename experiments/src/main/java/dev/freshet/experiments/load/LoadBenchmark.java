package dev.freshet.experiments.load;

import dev.freshet.experiments.rig.Samples;
import dev.freshet.experiments.rig.TpchFiles;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.testing.Flavor;
import dev.freshet.testing.ServerProcess;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times whole {@code freshet load} processes, start-up included, in turn with one bare statement on the same server. */
@Command(
        name = "load",
        description = "TPC-H lineitem into a keyed fact table and two aggregates on MySQL, beside one bare LOAD DATA.")
public final class LoadBenchmark implements Callable<Integer> {
    /** Where the fact table's key comes from. */
    enum Key {
        /** The source only accumulates, and the latest row of a key wins in the table. */
        TABLE,
        /** The source is keyed, so the staging area keeps each key's last row, ready for updates and deletes. */
        SOURCE
    }

    private static final String KEY = "key: [l_orderkey, l_linenumber]";
    private static final String[] SERVER_OPTIONS = {
        "--local-infile=ON", "--skip-log-bin", "--innodb-buffer-pool-size=2G", "--innodb-redo-log-capacity=2G"
    };

    /** For each of Freshet's tables, a query and what must give the same from the bare table. */
    private static final Map<String, String> AGREEMENTS = Map.of(
            checksum("lineitem"),
            checksum("bare"),
            "select l_returnflag, l_linestatus, quantity, revenue, items from by_status order by 1, 2",
            "select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), count(*) from bare group by 1, 2 order by 1, 2",
            "select l_shipdate, revenue, items from by_day order by 1",
            "select l_shipdate, sum(l_extendedprice * (1 - l_discount)), count(*) from bare group by 1 order by 1");

    @Option(names = "--scale", description = "The TPC-H scale factor.")
    private double scale = 0.5;

    @Option(names = "--runs")
    private int runs = 3;

    @Option(names = "--heap")
    private String heap = "512m";

    @Option(names = "--key", split = ",", description = "Which to measure: table, source or both.")
    private List<Key> keys = List.of(Key.values());

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        Path lineitem = TpchFiles.of("lineitem", scale);
        Samples bareRates = new Samples();
        Map<Key, Samples> rates = new EnumMap<>(Key.class);
        Map<Key, Samples> ratios = new EnumMap<>(Key.class);
        try (Workspace workspace = new Workspace();
                ServerProcess mysql = ServerProcess.start(Flavor.MYSQL, SERVER_OPTIONS)) {
            for (int run = 1; run <= runs; run++) {
                for (Key key : keys) {
                    try (TestDatabase database = mysql.server().newDatabase()) {
                        double freshetSeconds = timeFreshet(workspace, key, lineitem, database);
                        long rows = Long.parseLong(
                                database.rows("select count(*) from lineitem").get(0));
                        List<List<String>> results =
                                AGREEMENTS.keySet().stream().map(database::rows).toList();
                        // Dropping Freshet's table keeps the writing out of its pages from slowing the bare load.
                        database.execute("create table bare like lineitem", "drop table lineitem");
                        double bareSeconds = timeBareLoad(lineitem, database);
                        if (!results.equals(
                                AGREEMENTS.values().stream().map(database::rows).toList())) {
                            System.err.println("Freshet's tables differ from SQL over the bare table");
                            return 1;
                        }
                        System.err.printf(
                                Locale.ROOT,
                                "run %d, key on the %s: %,d rows; Freshet %.1f s, bare %.1f s; tables agree%n",
                                run,
                                name(key),
                                rows,
                                freshetSeconds,
                                bareSeconds);
                        bareRates.add(rows / bareSeconds);
                        rates.computeIfAbsent(key, absent -> new Samples()).add(rows / freshetSeconds);
                        ratios.computeIfAbsent(key, absent -> new Samples()).add(bareSeconds / freshetSeconds);
                    }
                }
            }
        }
        System.out.println("| path | rows/s | of the bare load beside it |\n|---|---|---|");
        System.out.println("| one bare `LOAD DATA` | " + bareRates.format("%,.0f") + " | |");
        rates.forEach(
                (key, rate) -> System.out.println("| Freshet, key on the " + name(key) + " | " + rate.format("%,.0f")
                        + " | " + ratios.getOrDefault(key, new Samples()).format("%.2f") + " |"));
        return 0;
    }

    private double timeFreshet(Workspace workspace, Key key, Path lineitem, TestDatabase database)
            throws IOException, InterruptedException {
        String pipeline = Files.readString(Workspace.checkout("experiments/pipelines/lineitem.yaml"));
        if (key == Key.SOURCE) {
            pipeline = pipeline.replace("    columns:", "    " + KEY + "\n    columns:");
        }
        Path file = Files.writeString(workspace.resolve("lineitem.yaml"), pipeline);
        Path data = workspace.resolve("data");
        DurableFiles.deleteTree(data);
        return workspace.time(workspace.freshet(
                "-Xmx" + heap,
                "load",
                file,
                "lineitem=" + lineitem,
                "--data-dir",
                data,
                "--warehouse",
                database.url()));
    }

    private static double timeBareLoad(Path lineitem, TestDatabase database) throws SQLException {
        try (Connection connection = DriverManager.getConnection(database.url() + "&allowLoadLocalInfile=true");
                Statement statement = connection.createStatement()) {
            long startNanos = System.nanoTime();
            statement.execute("load data local infile " + statement.enquoteLiteral(lineitem.toString())
                    + " into table bare character set utf8mb4 fields terminated by '|' ignore 1 lines");
            return (System.nanoTime() - startNanos) / 1e9;
        }
    }

    private static String checksum(String table) {
        return "select count(*), sum(crc32(concat_ws('|', l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax, "
                + "l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment))) from "
                + table;
    }

    private static String name(Key key) {
        return key.name().toLowerCase(Locale.ROOT);
    }
}
