package dev.freshet.adsa.watch;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.warehouse.load.LoadStatus;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The health of a service, or of one of its groups or sources, in one word, and why if it is not "running". */
record HealthVerdict(String state, String reason) {
    static final String RUNNING = "running";
    static final String STALE = "stale";
    static final String BEHIND = "behind";
    static final String DEGRADED = "degraded";
    static final String DROPPING = "dropping";
    static final String HOLDING = "holding";

    static final HealthVerdict WELL = new HealthVerdict(RUNNING, "");

    static HealthVerdict of(CounterReading reading) {
        StagingStatus.Group worst = reading.status().groups().stream()
                .max(Comparator.comparing(group -> group.status().state()))
                .orElseThrow();
        Optional<WebhookAlert.Status> full = reading.alerts().stream()
                .filter(alert -> alert.overflow() != WebhookAlert.Overflow.NONE)
                .max(Comparator.comparing(WebhookAlert.Status::overflow));
        if (worst.status().state() != LoadStatus.State.RUNNING) {
            return new HealthVerdict(
                    spelling(worst.status().state()),
                    "group " + worst.name() + ": " + worst.status().error());
        } else if (full.isPresent()) {
            return new HealthVerdict(
                    full.get().overflow() == WebhookAlert.Overflow.DROPPING ? DROPPING : HOLDING,
                    full.get().describeOverflow());
        } else if (reading.log().holdingBack()) {
            return new HealthVerdict(BEHIND, "the log or its disk is full, so senders are held back");
        }
        LagJudge lateness = new LagJudge(reading);
        return lateness.ofLateGroups()
                .or(lateness::ofStaleSources)
                .or(() -> besideTheTables(reading, lateness)
                        .findFirst()
                        .map(reason -> new HealthVerdict(DEGRADED, reason)))
                .orElse(WELL);
    }

    /** Whether every table is as fresh as the pipeline asks, and nothing is being lost. */
    boolean isGreen() {
        return state.equals(RUNNING) || state.equals(DEGRADED);
    }

    boolean isAboutFullOutbox() {
        return state.equals(HOLDING) || state.equals(DROPPING);
    }

    private static Stream<String> besideTheTables(CounterReading reading, LagJudge lateness) {
        return Stream.concat(
                reading.status().updates().views().stream()
                        .filter(view -> !lateness.of(view).equals(WELL))
                        .map(view ->
                                "view " + view.name() + ": " + lateness.of(view).reason()),
                reading.alerts().stream()
                        .filter(alert -> !alert.error().isEmpty())
                        .map(alert -> "alert " + alert.name() + ": " + alert.error()));
    }

    static String spelling(LoadStatus.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
