package dev.freshet.flink;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.core.execution.JobClient;
import org.slf4j.LoggerFactory;

/** Follows a job that was submitted, and tells the user what {@code load} or {@code run} would. */
final class JobWatcher {
    static final int DONE = 0;
    static final int FAILED = 1;
    static final int USAGE = 2;
    static final int REJECTED_ROWS = 3;

    /** What a command does, which gives its exit code. */
    interface Command {
        int run() throws Exception;
    }

    private final PrintStream out;
    private final PrintStream err;
    private long lastNotice;

    JobWatcher(PrintStream out, PrintStream err) {
        this.out = out;
        this.err = err;
    }

    /** Turns whatever goes wrong into one line and an exit code. */
    int exitCodeOf(Command command) {
        try {
            return command.run();
        } catch (Exception | Error e) {
            LoggerFactory.getLogger(JobWatcher.class).warn("the failure in full", e);
            FreshetException failure = FlinkFailures.explain(e);
            err.println(Messages.printable("freshet: " + failure.getMessage()));
            return failure.fault() == Fault.USAGE ? USAGE : FAILED;
        }
    }

    /** Returns once the files are loaded, which without files is never. It throws if the job ends first. */
    JobReport.Ending await(JobClient job, JobSpec spec, Duration glance)
            throws InterruptedException, ExecutionException {
        CompletableFuture<JobExecutionResult> result = job.getJobExecutionResult();
        boolean announced = spec.ends();
        while (!result.isDone()) {
            JobReport report = (JobReport) job.getAccumulators()
                    .exceptionally(unknownYet -> Map.of())
                    .get()
                    .getOrDefault(JobReport.NAME, JobReport.NOTHING);
            report.notices().tailMap(lastNotice, false).forEach((number, notice) -> {
                lastNotice = number;
                err.println(Messages.printable(notice));
            });
            if (report.ending() != null) {
                return report.ending();
            } else if (report.ready() && !announced) {
                out.println("ready: following Kafka with a parallelism of " + spec.parallelism());
                announced = true;
            }
            Thread.sleep(glance.toMillis());
        }
        result.get();
        throw new FreshetException(
                Fault.ENVIRONMENT, "the job was stopped; submit it again from its last checkpoint or savepoint");
    }

    /** Says how each file fared, and returns the exit code. */
    int conclude(JobReport.Ending ending) {
        ending.files().forEach(out::println);
        if (ending.rejectedRows() > 0) {
            err.println("\"freshet rejects\" lists the rejected rows, each with its line and reason");
        }
        if (ending.viewTrouble() != null) {
            throw new FreshetException(
                    Fault.ENVIRONMENT,
                    "the tables are loaded, but " + ending.viewTrouble() + "; mend the view, and run this again");
        }
        return ending.rejectedRows() > 0 ? REJECTED_ROWS : DONE;
    }
}
