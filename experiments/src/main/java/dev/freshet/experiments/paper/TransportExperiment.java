package dev.freshet.experiments.paper;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** UDP against TCP, over plain sockets with buffers of one size, into a receiver that can take only so much. */
final class TransportExperiment {
    private static final List<Integer> LOADS_PERCENT = List.of(50, 100, 150, 200);
    private static final int RECEIVER_BLOCKS_PER_SECOND = 1_000;
    private static final int BLOCK_BYTES = 1_200;
    private static final int BUFFER_BYTES = 32 << 10;
    private static final int SILENCE_MILLIS = 200;
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private interface Step {
        /** Returns false when there is no block. */
        boolean take() throws IOException;
    }

    private record Outcome(int sent, int received, double sendingSeconds) {}

    private TransportExperiment() {}

    static ExperimentReport run(PaperRig lab) throws Exception {
        ExperimentReport findings = new ExperimentReport("UDP and TCP under overload", "% of the receiver's rate");
        for (int run = 0; run < lab.runs(); run++) {
            for (int load : LOADS_PERCENT) {
                int rate = RECEIVER_BLOCKS_PER_SECOND * load / 100;
                int blocks = (int) (rate * lab.window().toMillis() / 2_000);
                note(findings, "UDP", load, overUdp(blocks, rate));
                note(findings, "TCP", load, overTcp(blocks, rate));
            }
        }
        return findings;
    }

    private static void note(ExperimentReport findings, String line, int load, Outcome outcome) {
        findings.add("blocks lost, %", line, load, 100.0 * (outcome.sent() - outcome.received()) / outcome.sent());
        findings.add("blocks sent a second", line, load, outcome.sent() / outcome.sendingSeconds());
    }

    private static Outcome overUdp(int blocks, int rate) throws Exception {
        try (DatagramSocket receiver = new DatagramSocket(0, LOOPBACK);
                DatagramSocket sender = new DatagramSocket(0, LOOPBACK)) {
            receiver.setReceiveBufferSize(BUFFER_BYTES);
            receiver.setSoTimeout(SILENCE_MILLIS);
            DatagramPacket out =
                    new DatagramPacket(new byte[BLOCK_BYTES], BLOCK_BYTES, receiver.getLocalSocketAddress());
            DatagramPacket in = new DatagramPacket(new byte[BLOCK_BYTES], BLOCK_BYTES);
            return exchange(
                    blocks,
                    rate,
                    () -> {
                        sender.send(out);
                        return true;
                    },
                    () -> {
                        try {
                            receiver.receive(in);
                            return true;
                        } catch (SocketTimeoutException noMore) {
                            return false;
                        }
                    });
        }
    }

    private static Outcome overTcp(int blocks, int rate) throws Exception {
        try (ServerSocket port = new ServerSocket(0, 1, LOOPBACK);
                Socket sender = new Socket()) {
            port.setReceiveBufferSize(BUFFER_BYTES);
            sender.setSendBufferSize(BUFFER_BYTES);
            sender.connect(port.getLocalSocketAddress());
            try (Socket receiver = port.accept()) {
                return exchange(
                        blocks,
                        rate,
                        () -> {
                            sender.getOutputStream().write(new byte[BLOCK_BYTES]);
                            return true;
                        },
                        () -> receiver.getInputStream().readNBytes(BLOCK_BYTES).length == BLOCK_BYTES);
            }
        }
    }

    private static Outcome exchange(int blocks, int rate, Step send, Step receive) throws Exception {
        FutureTask<Integer> receiving = new FutureTask<>(() -> paced(blocks, RECEIVER_BLOCKS_PER_SECOND, receive));
        new Thread(receiving, "receiver").start();
        long startNanos = System.nanoTime();
        int sent = paced(blocks, rate, send);
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        return new Outcome(sent, receiving.get(), seconds);
    }

    /** Returns how many steps it took. */
    private static int paced(int most, int perSecond, Step step) throws IOException {
        long startNanos = System.nanoTime();
        int taken = 0;
        while (taken < most && step.take()) {
            LockSupport.parkNanos(startNanos + ++taken * 1_000_000_000L / perSecond - System.nanoTime());
        }
        return taken;
    }
}
