package dev.freshet.experiments.load;

import dev.freshet.experiments.rig.IdleWait;
import dev.freshet.experiments.rig.Workspace;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.testing.DatabaseServer;
import dev.freshet.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** One whole {@code freshet load} process, start-up included, and then one bare statement on the same server. */
public record WholeLoad(long rows, double freshetSeconds, double bareSeconds) {
    /** Where the fact table's key comes from. */
    public enum Key {
        /** The source only accumulates, and the latest row of a key wins in the table. */
        TABLE,
        /** The source is keyed, so the staging area keeps each key's last row, ready for updates and deletes. */
        SOURCE;

        public String pipeline() throws IOException {
            String keyedTable = Files.readString(Workspace.checkout("experiments/pipelines/lineitem.yaml"));
            return this == TABLE
                    ? keyedTable
                    : keyedTable.replace("    columns:", "    key: [l_orderkey, l_linenumber]\n    columns:");
        }
    }

    public static WholeLoad time(Workspace workspace, DatabaseServer mysql, Path lineitem, Key key, String heap)
            throws IOException, InterruptedException, SQLException {
        Path file = Files.writeString(workspace.resolve("lineitem.yaml"), key.pipeline());
        Path data = workspace.resolve("data");
        DurableFiles.deleteTree(data);
        try (TestDatabase database = mysql.newDatabase()) {
            IdleWait.await();
            double seconds = workspace.time(workspace.freshet(
                    "-Xmx" + heap,
                    "load",
                    file,
                    "lineitem=" + lineitem,
                    "--data-dir",
                    data,
                    "--warehouse",
                    database.url()));
            long rows = Long.parseLong(
                    database.rows("select count(*) from lineitem").get(0));
            return new WholeLoad(rows, seconds, BareLoad.time(BareLoad.Way.LOAD_DATA, lineitem, database, ""));
        }
    }
}
