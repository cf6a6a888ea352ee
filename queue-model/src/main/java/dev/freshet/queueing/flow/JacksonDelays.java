package dev.freshet.queueing.flow;

import dev.freshet.queueing.Station;

/** The paper's model: every server is an M/M/1 queue of blocks, with a processor of its own. */
record JacksonDelays(FlowTraffic traffic) implements DelayModel {
    @Override
    public double spoolSeconds(Source source) {
        return seconds(QueueId.spool(source.name()), source.spool());
    }

    @Override
    public double logSeconds() {
        return seconds(QueueId.LOG, traffic.flow().log());
    }

    @Override
    public double stepSeconds(EtlQueue step, Source source) {
        QueueId queue = QueueId.step(step.name());
        return traffic.into(queue, source).perSecond() == 0 ? 0 : seconds(queue, step.cost());
    }

    @Override
    public double groupSeconds(CommitGroup group) {
        return seconds(QueueId.group(group.name()), group.commit());
    }

    private double seconds(QueueId queue, Cost cost) {
        BlockStream blocks = traffic.into(queue);
        double service = cost.seconds(blocks.meanRows());
        return service == 0
                ? 0
                : Station.mm1(blocks.perSecond(), 1 / service).measures().meanResponseTime();
    }
}
