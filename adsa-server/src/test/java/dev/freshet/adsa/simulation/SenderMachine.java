package dev.freshet.adsa.simulation;

import static dev.freshet.adsa.simulation.Violation.Kind.LOST;

import dev.freshet.records.FreshetException;
import dev.freshet.records.log.ScratchFile;
import dev.freshet.records.net.Secret;
import dev.freshet.records.wire.Frame;
import dev.freshet.regulator.internal.BlockShipper;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A source with its spool and shipper. Its cursor is the number of its last row. */
final class SenderMachine extends Machine {
    private final Scenario scenario;
    private final Oracle oracle;
    private final StagingMachine staging;
    private final History history;
    private final NavigableMap<Long, Integer> lastRowByBlock = new TreeMap<>(Map.of(0L, 0));
    private boolean producing = true;
    private int flushedRows;
    private long acknowledgedBlocks;
    private SpoolOutbox spool;
    private BlockShipper shipper;
    private Cable cable;
    private Cable lastCable;

    SenderMachine(String name, Scenario scenario, Chance chance, Oracle oracle, StagingMachine staging) {
        super(chance);
        this.scenario = scenario;
        this.oracle = oracle;
        this.staging = staging;
        this.history = new History(name, scenario, chance);
        oracle.follow(history);
    }

    void stopProducing() {
        producing = false;
    }

    boolean hasHeardThatAllIsLoaded() {
        return isRunning() && shipper.loaded() == lastRowByBlock.lastKey();
    }

    @Override
    void start() {
        long run = chance.random.nextLong();
        spool = new SpoolOutbox(disk, history.sender, run, scenario.spoolBytes);
        shipper = new BlockShipper(new Frame.Hello(history.sender, run, new Secret("")), spool);
        int keptRows = Integer.parseInt("0" + spool.last().cursor());
        if (keptRows < flushedRows) {
            throw new Violation(LOST, "the spool lacks " + history.sender + ":" + flushedRows + ", which was flushed");
        }
        flushedRows = keptRows;
        history.cutAfter(keptRows);
        lastRowByBlock.tailMap(spool.last().sequence(), false).clear();
    }

    @Override
    void work() {
        if (cable != null && chance.strikes(Fault.CUT_CONNECTION)) {
            cable.cut();
        } else if (cable != null && cable.isCut() && chance.oneIn(8)) {
            disconnect();
        }
        switch (chance.below(5)) {
            case 0 -> append();
            case 1 -> flush();
            default -> converse();
        }
    }

    @Override
    void die() {
        disconnect();
    }

    /** The greeting of this sender's last process can arrive after this one's, and the newest connection wins. */
    @Override
    boolean isExplained(FreshetException stop) {
        return stop.getMessage().contains("another process has connected under this name");
    }

    private void append() {
        if (!producing || spool.roomInBytes() <= 0) {
            return;
        }
        List<byte[]> blocks = history.addTransaction();
        lastRowByBlock.put(lastRowByBlock.lastKey() + blocks.size(), history.size());
        byte[] last = blocks.remove(blocks.size() - 1);
        try (ScratchFile fragments = blocks.isEmpty() ? null : spool.newScratchFile()) {
            blocks.forEach(block -> fragments.append(block));
            spool.append(fragments, ByteBuffer.wrap(last), String.valueOf(history.size()));
        }
    }

    private void flush() {
        spool.sync();
        flushedRows = history.size();
        shipper.ship();
        spool.trim();
    }

    private void converse() {
        if (cable == null && staging.isRunning()) {
            cable = staging.connect();
            if (lastCable != null) {
                lastCable.replaceBy(cable);
            }
            lastCable = cable;
            shipper.connected(cable::write);
        }
        for (int left = 1 + chance.below(12); left > 0 && cable != null; left--) {
            Frame answer = cable.nextAnswer();
            if (answer != null) {
                hear(answer);
            } else if (cable.isClosed()) {
                disconnect();
            }
        }
    }

    private void hear(Frame answer) {
        if (answer instanceof Frame.Welcome welcome && welcome.staged().sequence() < acknowledgedBlocks) {
            throw new Violation(
                    LOST,
                    "the log lacks block " + acknowledgedBlocks + " of " + history.sender + ", which was acknowledged");
        }
        shipper.received(answer);
        acknowledgedBlocks = Math.max(acknowledgedBlocks, shipper.staged());
        if (answer instanceof Frame.Loaded) {
            oracle.toldLoaded(
                    history.sender, lastRowByBlock.floorEntry(shipper.loaded()).getValue());
        }
    }

    private void disconnect() {
        if (cable != null) {
            shipper.disconnected();
            cable.abandon();
            cable = null;
        }
    }
}
