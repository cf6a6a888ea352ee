package dev.freshet.adsa.alerts;

import dev.freshet.records.block.Reject;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.log.Disk;
import dev.freshet.records.log.LogContent;
import dev.freshet.records.pack.PackCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.warehouse.load.Intake;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Stands before a group's loader, and keeps on disk what that has no room for. Without it a long outage would stop the
 * steps, and with them the alerts. It is scratch: after a restart the staging log gives it all again.
 */
public final class Overflow implements Intake, AutoCloseable {
    private enum Call {
        ADD,
        REJECT,
        COMPLETE
    }

    /** The staging log needs the disk more. */
    private static final long DISK_LEFT_FREE_BYTES = 256 << 20;

    private static final long POLL_MILLIS = 20;

    private final Intake loader;
    private final Map<String, Schema> tables;
    private final DiskQueue queue;
    private long waiting;
    private boolean refused;

    /** The disk must be empty. */
    public Overflow(Intake loader, Map<String, Schema> tables, Disk disk, long maxBytes) {
        this.loader = loader;
        this.tables = tables;
        this.queue = new DiskQueue(disk, new Scratch(), maxBytes);
    }

    @Override
    public long position() {
        return loader.position();
    }

    @Override
    public void flushThrough(long position) {
        loader.flushThrough(position);
    }

    @Override
    public synchronized boolean hasRoom() {
        refused = !isBypassed() && (queue.isFull() || queue.diskRoomInBytes() < DISK_LEFT_FREE_BYTES);
        return !refused;
    }

    @Override
    public synchronized void add(String table, RowPack pack) {
        if (isBypassed()) {
            loader.add(table, pack);
            return;
        }
        int most = Limits.maxPackRows(pack.schema().size());
        for (int from = 0; from < pack.size(); from += most) {
            ByteWriter out = record(Call.ADD).writeString(table);
            PackCodec.write(pack.slice(from, Math.min(pack.size(), from + most)), out);
            keep(out);
        }
    }

    @Override
    public synchronized void reject(Reject reject) {
        if (isBypassed()) {
            loader.reject(reject);
        } else {
            keep(record(Call.REJECT)
                    .writeLong(reject.position())
                    .writeString(reject.step())
                    .writeInt(reject.number())
                    .writeLong(reject.stagedMicros())
                    .writeString(reject.origin())
                    .writeString(reject.reason())
                    .writeString(reject.row()));
        }
    }

    @Override
    public synchronized void complete(long position, long stagedMicros, boolean endsTransaction) {
        if (isBypassed()) {
            loader.complete(position, stagedMicros, endsTransaction);
        } else {
            keep(record(Call.COMPLETE)
                    .writeLong(position)
                    .writeLong(stagedMicros)
                    .writeBoolean(endsTransaction));
        }
    }

    /** Hands what is kept to the loader as that gains room, until it is interrupted. */
    public void pump(Runnable roomAgain) throws InterruptedException {
        while (!Thread.interrupted()) {
            if (passOneOn()) {
                roomAgain.run();
            }
        }
    }

    @Override
    public synchronized void close() {
        queue.close();
    }

    private boolean isBypassed() {
        return waiting == 0 && loader.hasRoom();
    }

    private static ByteWriter record(Call call) {
        return new ByteWriter().writeString(call.name());
    }

    private void keep(ByteWriter record) {
        queue.add(record.toByteArray());
        if (waiting++ == 0) {
            notifyAll();
        }
    }

    /** Returns whether the flow should ask for room again. */
    private synchronized boolean passOneOn() throws InterruptedException {
        while (waiting == 0) {
            wait();
        }
        if (loader.hasRoom()) {
            replay(new ByteReader(Objects.requireNonNull(queue.poll())));
            queue.trim();
            waiting--;
        } else {
            TimeUnit.MILLISECONDS.timedWait(this, POLL_MILLIS);
        }
        return refused && hasRoom();
    }

    private void replay(ByteReader in) {
        switch (Call.valueOf(in.readString())) {
            case ADD -> {
                String table = in.readString();
                loader.add(table, PackCodec.read(Objects.requireNonNull(tables.get(table)), in));
            }
            case REJECT ->
                loader.reject(new Reject(
                        in.readLong(),
                        in.readString(),
                        in.readInt(),
                        in.readLong(),
                        in.readString(),
                        in.readString(),
                        in.readString()));
            case COMPLETE -> loader.complete(in.readLong(), in.readLong(), in.readBoolean());
        }
    }

    private static final class Scratch implements LogContent {
        @Override
        public String kind() {
            return "overflow";
        }

        @Override
        public String remedy() {
            return "start again";
        }

        @Override
        public void writeHead(ByteWriter out) {}

        @Override
        public void readHead(ByteReader in) {}

        @Override
        public boolean replay(byte[] record) {
            return true;
        }
    }
}
