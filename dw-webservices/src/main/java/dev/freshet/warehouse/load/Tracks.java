package dev.freshet.warehouse.load;

import dev.freshet.warehouse.WarehouseException;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Supplier;

/** Shares the warehouse's connections among commits: highest priority first, and in order of arrival within one. */
final class Tracks {
    private record Waiter(int priority, long arrival) {}

    private final Queue<Waiter> waiting = new PriorityQueue<>(
            Comparator.comparingInt(Waiter::priority).reversed().thenComparingLong(Waiter::arrival));
    private int free;
    private long arrivals;

    Tracks(int connections) {
        this.free = connections;
    }

    <T> T run(int priority, Supplier<T> work) {
        acquire(priority);
        try {
            return work.get();
        } finally {
            release();
        }
    }

    private synchronized void acquire(int priority) {
        Waiter waiter = new Waiter(priority, arrivals++);
        waiting.add(waiter);
        try {
            while (free == 0 || !waiter.equals(waiting.peek())) {
                wait();
            }
            free--;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WarehouseException(WarehouseException.Kind.OUTAGE, "the table services are stopping", e);
        } finally {
            waiting.remove(waiter);
            notifyAll();
        }
    }

    private synchronized void release() {
        free++;
        notifyAll();
    }
}
