package dev.freshet.experiments.paper;

import dev.freshet.records.net.Addresses;
import dev.freshet.testing.TcpProxy;
import java.io.IOException;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A network between two places, on loopback: all bytes come late by one delay, which can be changed at any time. */
final class SlowLink implements AutoCloseable {
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int CHUNKS_IN_FLIGHT = 1_024;

    private record Chunk(byte[] bytes, long dueNanos) {}

    private final TcpProxy proxy;
    private volatile long delayNanos;

    SlowLink(String address) throws IOException {
        proxy = new TcpProxy("127.0.0.1", Addresses.parse(address).getPort(), this::carry, this::carry);
    }

    String address() {
        return "127.0.0.1:" + proxy.port();
    }

    void delayEachWay(int millis) {
        delayNanos = TimeUnit.MILLISECONDS.toNanos(millis);
    }

    @Override
    public void close() throws IOException {
        proxy.close();
    }

    private void carry(Socket from, Socket to) throws IOException {
        BlockingQueue<Chunk> inFlight = new ArrayBlockingQueue<>(CHUNKS_IN_FLIGHT);
        FutureTask<Void> delivery = new FutureTask<>(() -> {
            while (true) {
                Chunk chunk = inFlight.take();
                LockSupport.parkNanos(chunk.dueNanos() - System.nanoTime());
                to.getOutputStream().write(chunk.bytes());
            }
        });
        new Thread(delivery, "slow link").start();
        try {
            byte[] buffer = new byte[CHUNK_BYTES];
            for (int count; (count = from.getInputStream().read(buffer)) > 0 && !delivery.isDone(); ) {
                inFlight.put(new Chunk(Arrays.copyOf(buffer, count), System.nanoTime() + delayNanos));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            delivery.cancel(true);
        }
    }
}
