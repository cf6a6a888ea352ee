package dev.freshet.adsa.watch;

import dev.freshet.adsa.StagingStatus;
import dev.freshet.adsa.alerts.Alert;
import dev.freshet.records.spec.GroupSpec;
import dev.freshet.warehouse.load.LoadStatus;
import java.time.Duration;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A service's health in one word, and why if it is not "running". */
record Verdict(String state, String reason) {
    static final String DEGRADED = "degraded";
    static final String DROPPING = "dropping";
    static final String HOLDING = "holding";

    /** Beyond the pause that the pipeline itself puts between commits. */
    private static final Duration TOLERATED_LAG = Duration.ofSeconds(5);

    static Verdict of(Reading reading) {
        StagingStatus.Group worst = reading.status().groups().stream()
                .max(Comparator.comparing(group -> group.status().state()))
                .orElseThrow();
        Duration pace = reading.plan().pipeline().groups().stream()
                .map(GroupSpec::every)
                .max(Comparator.naturalOrder())
                .orElseThrow();
        Optional<Alert.Status> full = reading.alerts().stream()
                .filter(alert -> alert.overflow() != Alert.Overflow.NONE)
                .max(Comparator.comparing(Alert.Status::overflow));
        if (worst.status().state() != LoadStatus.State.RUNNING) {
            return new Verdict(
                    spelling(worst.status().state()),
                    "group " + worst.name() + ": " + worst.status().error());
        } else if (full.isPresent()) {
            return new Verdict(
                    full.get().overflow() == Alert.Overflow.DROPPING ? DROPPING : HOLDING,
                    full.get().describeOverflow());
        } else if (reading.log().holdingBack()) {
            return new Verdict("behind", "the log or its disk is full, so senders are held back");
        } else if (reading.log().lag().compareTo(pace.plus(TOLERATED_LAG)) > 0) {
            return new Verdict("behind", "rows wait in the log for the steps or the warehouse");
        }
        return besideTheTables(reading)
                .findFirst()
                .map(reason -> new Verdict(DEGRADED, reason))
                .orElse(new Verdict("running", ""));
    }

    boolean isAboutFullOutbox() {
        return state.equals(HOLDING) || state.equals(DROPPING);
    }

    private static Stream<String> besideTheTables(Reading reading) {
        return Stream.concat(
                reading.status().updates().views().stream()
                        .filter(view -> !view.status().error().isEmpty())
                        .map(view ->
                                "view " + view.name() + ": " + view.status().error()),
                reading.alerts().stream()
                        .filter(alert -> !alert.error().isEmpty())
                        .map(alert -> "alert " + alert.name() + ": " + alert.error()));
    }

    static String spelling(LoadStatus.State state) {
        return state.name().toLowerCase(Locale.ROOT);
    }
}
