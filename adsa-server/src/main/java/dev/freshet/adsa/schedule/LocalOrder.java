package dev.freshet.adsa.schedule;

import dev.freshet.pipeline.sections.UpdateSettings;

/** Which waiting job goes first: the one of least rank, and among equals the one that is due first. */
record LocalOrder(UpdateSettings.Order order) {
    double rank(UpdateTask task, long nowNanos) {
        return switch (order) {
            case FIFO -> 0;
            case PRIORITIZED_EDF -> -task.priority;
            case SHORTEST_FIRST -> task.jobNanos();
            case MAX_BENEFIT -> -task.priority * task.gainNanos(nowNanos) / task.jobNanos();
        };
    }

    long dueNanos(UpdateTask task) {
        return task.releasedNanos + (order == UpdateSettings.Order.PRIORITIZED_EDF ? (long) task.periodNanos() : 0);
    }
}
