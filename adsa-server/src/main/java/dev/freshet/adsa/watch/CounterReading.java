package dev.freshet.adsa.watch;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.log.LogStatus;
import dev.freshet.engine.plan.Plan;
import java.time.Instant;
import java.util.List;

/**
 * All the counters of a staging area, read at about one instant.
 *
 * @param nanos by a clock that never jumps
 */
public record CounterReading(
        Instant time,
        long nanos,
        Plan plan,
        StagingStatus status,
        LogStatus log,
        LoadOutcomes.Totals outcomes,
        List<WebhookAlert.Status> alerts) {}
