package dev.freshet.transport.http;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.records.Messages;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs handlers off the event loop. Each route has threads of its own, so one that blocks starves no other. */
final class HandlerPools {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerPools.class);
    private static final int GET_THREADS = 2;

    private final Map<HttpRoute, ThreadPoolExecutor> pools;

    HandlerPools(List<HttpRoute> routes, ServerLimits limits) {
        pools = routes.stream().collect(Collectors.toUnmodifiableMap(route -> route, route -> pool(route, limits)));
    }

    /** Gives the sender exactly one reply: on the handler's thread, or on this one if the route's queue is full. */
    void answer(HttpRoute route, RouteRequest request, Consumer<HttpReply> sender) {
        try {
            Objects.requireNonNull(pools.get(route)).execute(() -> sender.accept(outcome(route, request)));
        } catch (RejectedExecutionException full) {
            sender.accept(HttpReply.of(new HttpRefusal(503, "too many requests are waiting; try again")));
        }
    }

    void stop(Duration grace) {
        long deadline = System.nanoTime() + grace.toNanos();
        try {
            if (!grace.isZero()) {
                pools.values().forEach(ThreadPoolExecutor::shutdown);
                for (ThreadPoolExecutor pool : pools.values()) {
                    pool.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        pools.values().forEach(ThreadPoolExecutor::shutdownNow);
    }

    private static HttpReply outcome(HttpRoute route, RouteRequest request) {
        try {
            return route.handler().answer(request);
        } catch (HttpRefusal refusal) {
            return HttpReply.of(refusal);
        } catch (FreshetException e) {
            return HttpReply.of(new HttpRefusal(e.fault() == FreshetException.Fault.USAGE ? 400 : 500, e.getMessage()));
        } catch (IOException e) {
            return HttpReply.of(new HttpRefusal(500, Messages.reason(e)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return HttpReply.of(new HttpRefusal(503, "the service is stopping"));
        } catch (RuntimeException | Error e) {
            // Even after an error the client gets a reply, because nothing else would free its connection.
            Heap.escalateIfRanOut(e);
            LOG.debug("{} has failed", route.path(), e);
            return HttpReply.of(new HttpRefusal(500, "internal error; FRESHET_LOG=debug shows where"));
        }
    }

    private static ThreadPoolExecutor pool(HttpRoute route, ServerLimits limits) {
        int threads = route.method().equals("GET") ? GET_THREADS : limits.postThreads();
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(limits.connections()),
                new DefaultThreadFactory("freshet-http-handler", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
