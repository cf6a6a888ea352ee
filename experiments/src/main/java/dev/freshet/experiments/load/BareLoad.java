package dev.freshet.experiments.load;

import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The limit of a load: {@code lineitem} written to the table {@code bare} with nothing else done. */
public final class BareLoad {
    private static final int ROWS_PER_INSERT = 2_000;
    private static final String CHECKSUM =
            "select count(*), sum(crc32(concat_ws('|', l_orderkey, l_partkey, l_suppkey, l_linenumber, l_quantity, l_extendedprice, l_discount, l_tax, "
                    + "l_returnflag, l_linestatus, l_shipdate, l_commitdate, l_receiptdate, l_shipinstruct, l_shipmode, l_comment))) from ";

    private static final List<String> OF_THE_PIPELINE = List.of(
            CHECKSUM + "lineitem%s",
            "select l_returnflag, l_linestatus, quantity, revenue, items from by_status%s order by 1, 2",
            "select l_shipdate, revenue, items from by_day%s order by 1");
    private static final List<String> OF_THE_BARE_TABLE = List.of(
            CHECKSUM + "bare",
            "select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)), count(*) from bare group by 1, 2 order by 1, 2",
            "select l_shipdate, sum(l_extendedprice * (1 - l_discount)), count(*) from bare group by 1 order by 1");

    /** How rows reach the server. */
    public enum Way {
        LOAD_DATA,
        INSERTS
    }

    private BareLoad() {}

    /**
     * Takes the place of the fact table that Freshet has just loaded from the file, and returns the seconds that it
     * needs. It throws unless Freshet's three tables equalled SQL over the bare one.
     *
     * @param suffix what follows the names of Freshet's tables
     */
    public static double time(Way way, Path lineitem, TestDatabase database, String suffix)
            throws SQLException, IOException {
        List<List<String>> freshets = OF_THE_PIPELINE.stream()
                .map(query -> database.rows(query.formatted(suffix)))
                .toList();
        // Dropping Freshet's table keeps the writing out of its pages from slowing the bare load.
        database.execute("create table bare like lineitem" + suffix, "drop table lineitem" + suffix);
        double seconds;
        try (Connection connection = DriverManager.getConnection(database.url() + "&allowLoadLocalInfile=true");
                Statement statement = connection.createStatement()) {
            List<String> statements = way == Way.INSERTS ? inserts(lineitem) : List.of(loadData(lineitem, statement));
            statement.setEscapeProcessing(false);
            connection.setAutoCommit(false);
            IdleWait.await();
            long startNanos = System.nanoTime();
            for (String sql : statements) {
                statement.execute(sql);
            }
            connection.commit();
            seconds = (System.nanoTime() - startNanos) / 1e9;
        }
        if (!freshets.equals(OF_THE_BARE_TABLE.stream().map(database::rows).toList())) {
            throw new IllegalStateException("Freshet's tables differ from SQL over the bare table");
        }
        database.execute("drop table bare");
        return seconds;
    }

    private static String loadData(Path lineitem, Statement statement) throws SQLException {
        return "load data local infile " + statement.enquoteLiteral(lineitem.toString())
                + " into table bare character set utf8mb4 fields terminated by '|' ignore 1 lines";
    }

    /** The generator writes no quotes. The first eight fields are numbers. */
    private static List<String> inserts(Path lineitem) throws IOException {
        List<String> statements = new ArrayList<>();
        try (Stream<String> lines = Files.lines(lineitem)) {
            for (Iterator<String> rest = lines.skip(1).iterator(); rest.hasNext(); ) {
                StringJoiner statement = new StringJoiner("),(", "insert into bare values (", ")");
                for (int rows = 0; rows < ROWS_PER_INSERT && rest.hasNext(); rows++) {
                    List<String> fields = List.of(rest.next().split("\\|", -1));
                    statement.add(String.join(",", fields.subList(0, 8)) + ",'"
                            + String.join("','", fields.subList(8, fields.size())) + "'");
                }
                statements.add(statement.toString());
            }
        }
        return statements;
    }
}
