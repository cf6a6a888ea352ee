package dev.freshet.adsa.watch;

import dev.freshet.adsa.alerts.WebhookAlert;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a service fares, as {@code /api/status} gives it to the dashboard and to {@code status} and {@code top}. Rates and
 * shares are those of the last few seconds, counts are from the start, and instants are milliseconds since 1970.
 *
 * @param state running, degraded, stale, behind, holding, dropping, outage, halted or failed
 * @param reason why it is not running; else empty
 * @param stalenessSeconds that of the stalest table
 * @param freshnessSeconds the mean of recent commits; null if there was none
 * @param bottleneck the busiest step or group, as {@code step NAME} or {@code group NAME}; null when all are idle
 */
public record StatusReport(
        int version,
        String pipeline,
        long at,
        long startedAt,
        String state,
        String reason,
        double stalenessSeconds,
        @Nullable Double freshnessSeconds,
        double rowsPerSecond,
        @Nullable String bottleneck,
        Backlog backlog,
        @Nullable Trouble lastError,
        List<Source> sources,
        List<Step> steps,
        List<Group> groups,
        List<Table> tables,
        List<View> views,
        List<Track> tracks,
        List<Sender> senders,
        int knownSenders,
        List<Webhook> alerts,
        Map<String, Long> rejectsByStep,
        List<Reject> rejects) {
    public static final int VERSION = 2;

    /**
     * What is staged and not yet loaded.
     *
     * @param catchUpSeconds null while it does not shrink
     * @param fullSeconds how long the log's room would last if nothing more were loaded; null while nothing arrives
     */
    public record Backlog(
            long entries,
            @Nullable Double catchUpSeconds,
            long logBytes,
            long roomBytes,
            @Nullable Double fullSeconds) {}

    public record Trouble(long at, String message) {}

    /**
     * A live source, or another whose sender has a backlog. It is running or stale.
     *
     * @param lagSeconds all that it committed longer ago is staged
     */
    public record Source(String name, String state, String reason, double lagSeconds) {}

    /** A source or a step. {@code busy} is the share of the time in which it worked. */
    public record Step(
            String name,
            String kind,
            List<String> from,
            double inPerSecond,
            double outPerSecond,
            long rowsOut,
            long waitingRows,
            double busy) {}

    /** {@code busy} is the share of the time in which it was committing. */
    public record Group(
            String name,
            String state,
            String reason,
            long backlog,
            double commitsPerSecond,
            double rowsPerSecond,
            @Nullable Double freshnessSeconds,
            double busy) {}

    /**
     * A table's staleness counts from its sources' commits.
     *
     * @param complete false until it has held all of each live source once
     * @param waitsFor the source that holds it back; null if none does
     */
    public record Table(
            String name,
            String from,
            String group,
            double stalenessSeconds,
            boolean complete,
            @Nullable String waitsFor) {}

    /** As a table, but its staleness is null until its first refresh. */
    public record View(
            String name,
            List<String> from,
            String state,
            String reason,
            @Nullable Double stalenessSeconds,
            boolean complete,
            @Nullable String waitsFor,
            double costSeconds) {}

    public record Track(int number, int tasks, double longestJobSeconds, double shortestPeriodSeconds, double busy) {}

    /** {@code lagSeconds} is how long its oldest block that is not loaded has waited; {@code idleSeconds}, its newest. */
    public record Sender(
            String name,
            boolean connected,
            long blocks,
            long waitingBlocks,
            double lagSeconds,
            @Nullable Double idleSeconds) {}

    /** An alert, as in {@link WebhookAlert.Status}. */
    public record Webhook(String name, String from, long waiting, long delivered, long dropped, String error) {}

    public record Reject(long at, String step, String origin, String reason) {}
}
