package dev.freshet.flink;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.util.SerializedThrowable;

/** Carries Freshet's failures through Flink, and out of it again. */
final class FlinkFailures {
    interface Work {
        void run() throws IOException, InterruptedException, ExecutionException;
    }

    private FlinkFailures() {}

    /** Only a failure of the environment can be mended by restarting the job. */
    static void guard(Work work) {
        try {
            work.run();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the task is being cancelled");
        } catch (IOException | ExecutionException | FreshetException e) {
            FreshetException failure = explain(e);
            throw failure.fault() == Fault.ENVIRONMENT ? failure : new SuppressRestartsException(failure);
        }
    }

    /** Freshet's own account where the causes hold one, and else the deepest cause, in one line. */
    static FreshetException explain(Throwable failure) {
        Throwable deepest = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            cause = SerializedThrowable.get(cause, FlinkFailures.class.getClassLoader());
            if (cause instanceof FreshetException known) {
                return known;
            }
            deepest = cause;
        }
        String remedy = deepest instanceof OutOfMemoryError ? "; give Java more with JAVA_OPTS=-Xmx..." : "";
        String reason = deepest.toString().lines().findFirst().orElse("");
        return new FreshetException(Fault.ENVIRONMENT, "the Flink job failed: " + reason + remedy, failure);
    }
}
