/**
 * What people and monitors see of a running service. {@code StatusMonitor} takes a {@code CounterReading} of the
 * {@code MonitoredPlan} each second, or of a {@code WaitingPlan} while the warehouse is awaited, and {@code
 * ReadingHistory} keeps them. {@code LagJudge} and {@code HealthVerdict} judge a reading. {@code StatusReporter},
 * {@code HealthReply} and {@code PrometheusMetrics} render it, and {@code OpenTaps} shows the rows of steps.
 */
@NullMarked
package dev.freshet.adsa.watch;

import org.jspecify.annotations.NullMarked;
