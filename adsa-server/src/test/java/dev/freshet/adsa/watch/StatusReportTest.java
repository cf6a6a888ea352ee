package dev.freshet.adsa.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.alerts.WebhookAlert;
import dev.freshet.adsa.log.LogStatus;
import dev.freshet.adsa.updates.UpdateStatus;
import dev.freshet.engine.flow.FlowStatistics;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.load.LoadStatus;
import dev.freshet.warehouse.load.LoadedCommit;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The report's arithmetic, on counters that the test moves by hand. */
class StatusReportTest {
    private static final Plan PLAN = Plan.of(Pipeline.parse(Path.of("till.yaml"), """
            name: till
            sources:
              sales: {columns: {amount: bigint}}
              visits: {columns: {page: int}}
            steps:
              large: {from: sales, filter: amount > 100}
            tables:
              sale: {from: large}
              visit: {from: visits, group: hourly}
            groups:
              hourly: {every: 1h}
            alerts:
              pager: {from: large, webhook: "http://127.0.0.1/"}
            """, Map.of()));

    private long second;
    private long staged = 1_000;
    private long loaded;
    private long rows;
    private long appendedBytes;
    private Duration lag = Duration.ZERO;
    private Duration hourlyLag = Duration.ZERO;
    private Duration committing = Duration.ZERO;
    private List<UpdateStatus.Source> sources = List.of();
    private List<UpdateStatus.View> views = List.of();
    private Duration filterBusy = Duration.ZERO;
    private LoadStatus group = new LoadStatus(LoadStatus.State.RUNNING, "");
    private WebhookAlert.Status alert = new WebhookAlert.Status("pager", 0, 0, 0, 0, WebhookAlert.Overflow.NONE, "");
    private final LoadOutcomes outcomes = new LoadOutcomes(() -> Instant.ofEpochSecond(second));
    private final ReadingHistory monitor = new ReadingHistory(this::read);

    @Test
    void anIdleServiceIsHealthyAndHasNoBottleneck() {
        second = 2;
        StatusReport report = monitor.report();
        assertThat(report.state()).isEqualTo("running");
        assertThat(report.bottleneck()).isNull();
        assertThat(report.freshnessSeconds()).isNull();
        assertThat(report.backlog().fullSeconds()).isNull();
    }

    @Test
    void aShrinkingBacklogHasAnEnd() {
        second = 2;
        staged += 100;
        loaded += 300;
        rows = 5_000;
        appendedBytes = 400;
        lag = Duration.ofSeconds(30);
        StatusReport report = monitor.report();
        assertThat(report.state()).isEqualTo("behind");
        assertThat(report.rowsPerSecond()).isEqualTo(2_500);
        assertThat(report.backlog()).isEqualTo(new StatusReport.Backlog(800, 8.0, 1, 10_000, 50.0));
        staged += 200;
        assertThat(monitor.report().backlog().catchUpSeconds()).isNull();
    }

    @Test
    void theBottleneckIsWhatIsBusiestUnlessAGroupCannotCommit() {
        second = 2;
        filterBusy = Duration.ofMillis(500);
        outcomes.committed(
                "default", new LoadedCommit(1, 0, 1_750_000, 9, 9, 0, CommitResult.NOTHING_REFUSED, 400_000_000));
        committing = Duration.ofMillis(400);
        assertThat(monitor.report().bottleneck()).isEqualTo("step large");
        outcomes.committed(
                "default", new LoadedCommit(2, 0, 1_250_000, 9, 9, 0, CommitResult.NOTHING_REFUSED, 400_000_000));
        committing = Duration.ofMillis(800);
        assertThat(monitor.report().bottleneck()).isEqualTo("group default");
        assertThat(monitor.report().freshnessSeconds()).isEqualTo(0.5);

        filterBusy = Duration.ofSeconds(2);
        group = new LoadStatus(LoadStatus.State.HALTED, "no such column");
        assertThat(monitor.report())
                .extracting(StatusReport::state, StatusReport::reason, StatusReport::bottleneck)
                .containsExactly("halted", "group default: no such column", "group default");
    }

    @Test
    void eachGroupIsJudgedByItsOwnPace() {
        second = 45;
        hourlyLag = Duration.ofMinutes(59);
        assertThat(health()).startsWith("200 {\"state\":\"running\"");
        assertThat(monitor.report().backlog().catchUpSeconds()).isZero();

        lag = Duration.ofSeconds(45);
        committing = lag;
        filterBusy = Duration.ofSeconds(1);
        assertThat(health()).startsWith("503 {\"state\":\"behind\",\"reason\":\"group default: rows have waited 45 s");
        assertThat(monitor.report().groups())
                .extracting(StatusReport.Group::state)
                .containsExactly("behind", "running");
        assertThat(monitor.report().bottleneck()).isEqualTo("group default");

        lag = Duration.ZERO;
        hourlyLag = Duration.ofMinutes(61);
        assertThat(monitor.report().reason()).startsWith("group hourly: rows have waited 61 min");
    }

    @Test
    void aSourceThatLagsHasItsFastestGroupsPaceButOneThatStandsStillHasNone() {
        Duration minute = Duration.ofMinutes(1);
        sources = List.of(new UpdateStatus.Source("visits", minute, true, ""));
        assertThat(health())
                .startsWith("200 ")
                .contains("\"sources\":[{\"name\":\"visits\",\"state\":\"running\",\"lag_seconds\":60.000}]");

        sources = List.of(
                new UpdateStatus.Source("sales", Duration.ofSeconds(6), true, ""),
                new UpdateStatus.Source("visits", minute, false, "its table is being copied"));
        assertThat(health()).startsWith("503 {\"state\":\"stale\"");
        assertThat(monitor.report().reason())
                .isEqualTo("source visits is not read to its end yet, after 60 s: its table is being copied"
                        + " (also stale: sales)");
    }

    @Test
    void aViewWhoseRefreshHangsIsNamed() {
        var staleness = Optional.of(new UpdateStatus.Staleness(Duration.ofSeconds(45), true, Optional.empty()));
        Duration refreshing = Duration.ofSeconds(45);
        views = List.of(new UpdateStatus.View("heavy", staleness, group, Duration.ofSeconds(30), refreshing));
        assertThat(monitor.report().state()).isEqualTo("running");

        views = List.of(new UpdateStatus.View("locked", staleness, group, Duration.ofSeconds(1), refreshing));
        assertThat(monitor.report())
                .extracting(StatusReport::state, StatusReport::reason)
                .containsExactly("degraded", "view locked: its refresh has run for 45 s, and usually takes 1 s");
    }

    @Test
    void theLastErrorOutlastsItsCause() {
        outcomes.statusChanged("default", new LoadStatus(LoadStatus.State.OUTAGE, "no answer"));
        outcomes.statusChanged("default", group);
        assertThat(monitor.report().lastError()).isEqualTo(new StatusReport.Trouble(0, "group default: no answer"));
    }

    @Test
    void droppedAlertsFailTheHealthCheckAndStayCounted() {
        alert = new WebhookAlert.Status("pager", 9, 0, 3, 0, WebhookAlert.Overflow.NONE, "no answer");
        assertThat(health()).startsWith("200 {\"state\":\"degraded\",\"reason\":\"alert pager: no answer\"");

        alert = new WebhookAlert.Status("pager", 9, 0, 3, 7, WebhookAlert.Overflow.DROPPING, "no answer");
        lag = Duration.ofSeconds(30);
        assertThat(health()).startsWith("503 {\"state\":\"dropping\"");
        assertThat(monitor.report().reason())
                .startsWith("alert pager: 7 dropped")
                .endsWith("; no answer");

        alert = new WebhookAlert.Status("pager", 0, 9, 3, 7, WebhookAlert.Overflow.NONE, "");
        lag = Duration.ZERO;
        assertThat(health()).startsWith("200 {\"state\":\"running\"").contains("\"dropped_alerts\":7");
    }

    @Test
    void tenMinutesAreRemembered() {
        for (second = 1; second <= 700; second++) {
            rows += 10;
            lag = Duration.ofSeconds(second);
            monitor.sample();
        }
        assertThat(monitor.historyAfter(0)).hasSize(600);
        assertThat(monitor.historyAfter(699_000))
                .containsExactly(new ReadingHistory.Sample(700_000, 10, Map.of("sale", 700.0, "visit", 0.0)));
    }

    private String health() {
        HealthReply health = HealthReply.of(read());
        return health.status() + " " + health.json();
    }

    private static UpdateStatus.Table table(String name, String group, Duration age) {
        return new UpdateStatus.Table(name, group, new UpdateStatus.Staleness(age, true, Optional.empty()));
    }

    private CounterReading read() {
        List<FlowStatistics.Step> steps = Stream.concat(
                        Stream.of("intake"), PLAN.nodes().stream().map(PlanNode::name))
                .map(name -> new FlowStatistics.Step(
                        name,
                        name.equals("visits") ? 0 : rows,
                        0,
                        0,
                        name.equals("large") ? filterBusy : Duration.ZERO))
                .toList();
        return new CounterReading(
                Instant.ofEpochSecond(second),
                second * 1_000_000_000,
                PLAN,
                new StagingStatus(
                        staged,
                        List.of(
                                new StagingStatus.Group("default", loaded, group),
                                new StagingStatus.Group(
                                        "hourly", loaded, new LoadStatus(LoadStatus.State.RUNNING, ""))),
                        new FlowStatistics(0, 0, 0, 0, steps),
                        new UpdateStatus(
                                sources,
                                List.of(
                                        new UpdateStatus.Group("default", lag, committing),
                                        new UpdateStatus.Group("hourly", hourlyLag, Duration.ZERO)),
                                List.of(table("sale", "default", lag), table("visit", "hourly", hourlyLag)),
                                views,
                                List.of())),
                new LogStatus(1, appendedBytes, 10_000, false, lag, List.of(), 0),
                outcomes.totals(),
                List.of(alert));
    }
}
