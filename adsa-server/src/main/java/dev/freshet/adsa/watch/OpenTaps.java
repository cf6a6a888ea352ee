package dev.freshet.adsa.watch;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.plan.PlanNode;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps that somebody is looking at. A tap opens when it is first read, and closes when nobody reads it. */
final class OpenTaps {
    private static final class Open {
        final StepTap tap;
        final Runnable close;
        int secondsUnread;

        Open(StepTap tap, Runnable close) {
            this.tap = tap;
            this.close = close;
        }
    }

    private static final int SECONDS_KEPT_UNREAD = 10;

    private final Supplier<? extends MonitoredPlan> staging;
    private final Map<PlanNode, Open> open = new HashMap<>();

    private @Nullable MonitoredPlan tapped;

    OpenTaps(Supplier<? extends MonitoredPlan> staging) {
        this.staging = staging;
    }

    synchronized StepTap of(String name) {
        MonitoredPlan current = staging.get();
        if (!current.equals(tapped)) {
            // The open taps lie in a flow that has ended.
            open.clear();
            tapped = current;
        }
        Open entry = open.computeIfAbsent(named(name, current.plan()), node -> {
            StepTap tap = new StepTap(node);
            return new Open(tap, current.watch(node, tap));
        });
        entry.secondsUnread = 0;
        return entry.tap;
    }

    /** To be called once a second. */
    synchronized void closeUnread() {
        open.values().removeIf(entry -> {
            boolean abandoned = ++entry.secondsUnread > SECONDS_KEPT_UNREAD;
            if (abandoned) {
                entry.close.run();
            }
            return abandoned;
        });
    }

    /** A table stands for what fills it, unless a step has its name. */
    private static PlanNode named(String name, Plan plan) {
        Map<String, PlanNode> nodes = new LinkedHashMap<>();
        for (PlanNode node : plan.nodes()) {
            nodes.put(node.name(), node);
            node.aliases().forEach(alias -> nodes.put(alias, node));
        }
        plan.tables().forEach(table -> nodes.putIfAbsent(table.spec().name(), table.from()));
        PlanNode node = nodes.get(name);
        if (node == null) {
            throw new FreshetException(
                    Fault.USAGE,
                    "no source, step or table " + Messages.quote(name) + Messages.suggestion(name, nodes.keySet()));
        }
        return node;
    }
}
