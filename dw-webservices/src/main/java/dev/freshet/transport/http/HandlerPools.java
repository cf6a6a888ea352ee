package dev.freshet.transport.http;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Heap;
import dev.freshet.records.Messages;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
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
final class HandlerPools implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HandlerPools.class);
    private static final int THREADS_PER_READING_ROUTE = 2;
    private static final int THREADS_PER_CHANGING_ROUTE = 16;

    private final Map<HttpRoute, ThreadPoolExecutor> pools;

    HandlerPools(List<HttpRoute> routes) {
        pools = routes.stream().collect(Collectors.toUnmodifiableMap(route -> route, HandlerPools::pool));
    }

    void answer(HttpRoute route, RouteRequest request, Consumer<HttpReply> asker) {
        try {
            Objects.requireNonNull(pools.get(route)).execute(() -> asker.accept(outcome(route, request)));
        } catch (RejectedExecutionException full) {
            asker.accept(HttpReply.of(new HttpRefusal(503, "too many requests are waiting; try again")));
        }
    }

    @Override
    public void close() {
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
        } catch (RuntimeException e) {
            Heap.escalateIfRanOut(e);
            LOG.debug("{} has failed", route.path(), e);
            return HttpReply.of(new HttpRefusal(500, "internal error; FRESHET_LOG=debug shows where"));
        }
    }

    private static ThreadPoolExecutor pool(HttpRoute route) {
        int threads = route.method().equals("GET") ? THREADS_PER_READING_ROUTE : THREADS_PER_CHANGING_ROUTE;
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                30,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(WebServer.MAX_CONNECTIONS),
                new DefaultThreadFactory("freshet-http-handler", true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
