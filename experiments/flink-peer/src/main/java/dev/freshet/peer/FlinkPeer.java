package dev.freshet.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;

/**
 * Runs SQL scripts on a local cluster, one job each, as their paths come on standard input. It prints {@code ready}
 * when a job runs, and {@code done} when it has ended, so that a caller can leave planning and start-up untimed.
 */
public final class FlinkPeer {
    private static final Pattern SET = Pattern.compile("set '(.*)' = '(.*)'");

    /** Not Flink's setting: it makes the view {@code lines} of what a loopback port sends. */
    private static final String LINES_PORT = "lines.port";

    private FlinkPeer() {}

    public static void main(String[] arguments) throws Exception {
        BufferedReader scripts = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String script = scripts.readLine(); script != null; script = scripts.readLine()) {
            String sql = Files.readString(Path.of(script)).replaceAll("(?m)^--.*\n", "");
            TableResult result = submit(List.of(sql.strip().split(";\\s*")));
            JobClient job = result.getJobClient().orElseThrow();
            while (List.of(JobStatus.INITIALIZING, JobStatus.CREATED)
                    .contains(job.getJobStatus().get())) {
                Thread.sleep(1);
            }
            System.out.println("ready");
            result.await();
            System.out.println("done");
        }
    }

    private static TableResult submit(List<String> statements) {
        Configuration settings = new Configuration();
        for (String address : List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
            settings.setString(address, "127.0.0.1");
        }
        statements.stream()
                .map(SET::matcher)
                .filter(Matcher::matches)
                .forEach(set -> settings.setString(set.group(1), set.group(2)));
        StreamExecutionEnvironment streams = StreamExecutionEnvironment.getExecutionEnvironment(settings);
        StreamTableEnvironment tables = StreamTableEnvironment.create(
                streams,
                EnvironmentSettings.newInstance().withConfiguration(settings).build());
        if (settings.containsKey(LINES_PORT)) {
            int port = Integer.parseInt(settings.getString(LINES_PORT, ""));
            tables.createTemporaryView("lines", streams.socketTextStream("127.0.0.1", port));
        }
        StatementSet inserts = tables.createStatementSet();
        for (String statement : statements) {
            if (statement.startsWith("insert")) {
                inserts.addInsertSql(statement);
            } else if (statement.startsWith("create")) {
                tables.executeSql(statement);
            }
        }
        return inserts.execute();
    }
}
