package dev.freshet.cli.authoring;

import dev.freshet.adsa.follow.SourceConnectors;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.mysql.SourceTableCheck;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Connects to the servers of a pipeline's live sources, and finds all that would stop the agent at its start. */
final class LiveSourceCheck {
    private LiveSourceCheck() {}

    /** Each fault names its source. Files and spools are left out, as they may lie on another machine. */
    public static List<FreshetException> faults(Plan plan) throws InterruptedException {
        Map<String, FreshetException> faults = new LinkedHashMap<>();
        for (SourceSettings source : plan.pipeline().sources()) {
            String place = "source " + source.spec().name() + ": ";
            for (FreshetException fault : faults(plan, source)) {
                String message = (fault.getMessage().startsWith(place) ? "" : place) + fault.getMessage();
                faults.putIfAbsent(message, new FreshetException(fault.fault(), message, fault));
            }
        }
        return List.copyOf(faults.values());
    }

    private static List<FreshetException> faults(Plan plan, SourceSettings source) throws InterruptedException {
        LiveSource live = source.live().orElse(null);
        List<FreshetException> faults = new ArrayList<>();
        try {
            if (live instanceof LiveSource.MySql settings) {
                faults.addAll(SourceTableCheck.faults(settings, source.spec()));
            }
            if (faults.isEmpty() && (live instanceof LiveSource.MySql || live instanceof LiveSource.Kafka)) {
                for (SourceConnector connector : SourceConnectors.of(plan, List.of(source), List.of())) {
                    connector.check();
                }
            }
        } catch (FreshetException e) {
            faults.add(e);
        }
        return faults;
    }
}
