package dev.freshet.adsa.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.ingest.Ingest;
import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.adsa.ingest.Session;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.SpillFile;
import dev.freshet.records.net.Secret;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import dev.freshet.regulator.internal.Shipper;
import dev.freshet.regulator.internal.Spool;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Spools, shippers, ingest and log on one thread, under kills, power cuts, failing disks and cut connections. */
class TransportSimulationTest {
    private static final int SEEDS = Integer.getInteger("freshet.seeds", 200);
    private static final int STEPS = 600;

    @Test
    void everyRowIsLoggedOnceAndInOrderWhateverFails() {
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                new World(new Random(seed)).run();
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError("seed " + seed, e);
            }
        }
    }

    /** Something with a disk, that starts again whenever the disk fails it. */
    private abstract static class Machine {
        final MemoryDisk disk = new MemoryDisk();
        final Random random;

        Machine(Random random) {
            this.random = random;
        }

        abstract void start();

        void attempt(Runnable step) {
            try {
                step.run();
            } catch (FreshetException e) {
                assertThat(e).hasMessageContaining("injected fault");
                crash();
            }
        }

        void crash() {
            if (random.nextBoolean()) {
                disk.losePower(random);
            }
            disk.operationsLeft = random.nextInt(4) == 0 ? random.nextInt(12) : Long.MAX_VALUE;
            attempt(this::start);
        }
    }

    private static final class World extends Machine {
        final LogSettings settings;
        final List<Program> programs = new ArrayList<>();
        final Map<String, Long> rowsRead = new HashMap<>();
        final Deque<Runnable> answers = new ArrayDeque<>();
        Stager stager;
        Ingest ingest;
        long position;
        String unfinishedSender;

        World(Random random) {
            super(random);
            this.settings = new LogSettings(200_000L << random.nextInt(4));
        }

        void run() {
            crash();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                programs.add(new Program("sender " + left, this));
            }
            programs.forEach(Program::crash);
            for (int step = 0; step < STEPS; step++) {
                step(true);
            }
            for (int step = 0; step < 50 * STEPS && !isCaughtUp(); step++) {
                step(false);
            }
            assertThat(isCaughtUp()).as("all catches up").isTrue();
            programs.forEach(program ->
                    assertThat(rowsRead.getOrDefault(program.name, 0L)).isEqualTo(program.nextId));
        }

        boolean isCaughtUp() {
            return programs.stream()
                    .allMatch(program ->
                            program.shipper.loaded() == program.spool.last().sequence());
        }

        void step(boolean troubled) {
            Program program = programs.get(random.nextInt(programs.size()));
            Machine victim = random.nextBoolean() ? this : program;
            int action = random.nextInt(troubled ? 100 : 80);
            if (action < 25) {
                attempt(program::deliverToStagingArea);
            } else if (action < 50) {
                program.attempt(program::deliverToSender);
            } else if (action < 70) {
                attempt(stager::step);
                while (!answers.isEmpty()) {
                    attempt(answers.remove());
                }
            } else if (action < 80) {
                attempt(this::load);
            } else if (action < 95) {
                program.attempt(program::commit);
            } else if (action < 96) {
                program.disconnect();
            } else if (action < 97) {
                victim.crash();
            } else {
                victim.disk.operationsLeft = random.nextInt(12);
            }
        }

        @Override
        void start() {
            answers.clear();
            programs.forEach(Program::disconnect);
            stager = new Stager(disk, settings, () -> Instant.EPOCH, "log");
            ingest = new Ingest(stager, List.of(Blocks.SOURCE), IngestSecurity.NONE, answers::add);
            assertThat(stager.lastPosition()).as("what was read stays").isGreaterThanOrEqualTo(position);
        }

        /** Stands in for the engine and the warehouse. */
        void load() {
            try (EntryReader reader = stager.readAfter(position)) {
                for (LogEntry entry = reader.poll(); entry != null; entry = reader.poll()) {
                    String sender = Blocks.sender(entry);
                    assertThat(unfinishedSender).isIn(null, sender);
                    assertThat(Blocks.id(entry)).isEqualTo(rowsRead.merge(sender, 1L, Long::sum) - 1);
                    unfinishedSender = entry.endsTransaction() ? null : sender;
                    position = entry.position();
                }
            }
            assertThat(unfinishedSender).isNull();
            stager.loadedThrough(position);
            if (stager.isNearlyFull() || random.nextInt(4) == 0) {
                stager.trimThrough(position);
            }
        }
    }

    /** A source that numbers its rows, and keeps the next number as its cursor. */
    private static final class Program extends Machine {
        final String name;
        final World world;
        Spool spool;
        Shipper shipper;
        Pipe pipe;
        long nextId;

        Program(String name, World world) {
            super(world.random);
            this.name = name;
            this.world = world;
        }

        @Override
        void start() {
            disconnect();
            long run = random.nextLong();
            spool = new Spool(disk, name, run, 1L << random.nextInt(22));
            shipper = new Shipper(new Frame.Hello(name, run, new Secret("")), spool);
            long cursor = Long.parseLong("0" + spool.last().cursor());
            assertThat(cursor).as("what was flushed stays").isGreaterThanOrEqualTo(nextId);
            nextId = cursor;
        }

        void commit() {
            long id = nextId;
            SpillFile fragments = random.nextInt(3) == 0 ? spool.newSpillFile() : null;
            for (int left = fragments == null ? 0 : 1 + random.nextInt(3); left > 0; left--) {
                fragments.add(row(id++));
            }
            spool.append(fragments, row(id++), String.valueOf(id));
            spool.sync();
            nextId = id;
            shipper.ship();
        }

        byte[] row(long id) {
            return Blocks.changes(name, id, random.nextInt(random.nextInt(8) == 0 ? 45_000 : 200));
        }

        /** The staging area is not told, as when a cable is cut. */
        void disconnect() {
            if (pipe != null) {
                shipper.disconnected();
                pipe = null;
            }
        }

        void deliverToStagingArea() {
            if (pipe == null) {
                pipe = new Pipe();
                pipe.session = world.ingest.accept(pipe);
                shipper.connected(pipe::write);
            }
            int count = Math.min(pipe.sent.size() - pipe.delivered, 1 << random.nextInt(20));
            pipe.delivered += count;
            pipe.session.received(ByteBuffer.wrap(pipe.sent.array(), pipe.delivered - count, count));
        }

        void deliverToSender() {
            for (int left = random.nextInt(8); left > 0 && pipe != null && !pipe.answers.isEmpty(); left--) {
                shipper.received(pipe.answers.remove());
            }
            spool.trim();
        }
    }

    private static final class Pipe implements Ingest.Wire {
        final ByteWriter sent = new ByteWriter();
        final Deque<Frame> answers = new ArrayDeque<>();
        Session session;
        int delivered;

        void write(Frame frame) {
            for (byte[] part : FrameCodec.write(frame)) {
                sent.write(part);
            }
        }

        @Override
        public void send(Frame frame) {
            answers.add(frame);
        }

        @Override
        public void close() {}
    }
}
