package dev.freshet.connectors.mysql.binlog;

import com.mysql.cj.MysqlConnection;
import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.NativeProtocol;
import dev.freshet.connectors.mysql.server.BinlogPosition;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Resources;
import dev.freshet.records.bytes.ByteWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A connection on which the server sends its binlog. It begins as an ordinary JDBC connection, so the URL's options for
 * TLS, certificates and signing in all hold for it. Binlog libraries sign in by themselves, and know few of those.
 *
 * <pre>
 * request = COM_BINLOG_DUMP (1), offset (4), flags (2), replica's id (4), file name
 * packet  = OK (1), event
 * </pre>
 */
final class DumpConnection implements AutoCloseable {
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final byte[] NO_FLAGS = {0, 0};

    /** MariaDB sends its own GTID events only to a replica that says that it knows them. */
    private static final int KNOWS_MARIADB_GTIDS = 4;

    private final SourceServer server;
    private final NativeProtocol protocol;
    private volatile boolean closed;

    private DumpConnection(SourceServer server) {
        MysqlConnection driver = server.driverConnection();
        // An update's event holds the row twice, so it can be larger than the server's max_allowed_packet.
        driver.getPropertySet()
                .getMemorySizeProperty(PropertyKey.maxAllowedPacket)
                .setValue(Integer.MAX_VALUE);
        this.server = server;
        this.protocol = ((NativeSession) driver.getSession()).getProtocol();
    }

    /** Asks for the events from a position on, and for a heartbeat whenever there has been none for that long. */
    static DumpConnection open(ServerAddress address, BinlogPosition start, Duration heartbeat) {
        return Resources.open(opened -> {
            DumpConnection dump = new DumpConnection(opened.add(SourceServer.connect(address)));
            dump.request(start, heartbeat);
            return dump;
        });
    }

    /** Waits for the next event. Closing the connection from another thread makes it throw. */
    byte[] readEvent() {
        try {
            NativePacketPayload packet = protocol.readMessage(null);
            protocol.checkErrorMessage(packet);
            if (!packet.isOKPacket()) {
                throw server.address().failure(0, "it ended the binlog's stream", null);
            }
            return Arrays.copyOfRange(packet.getByteBuffer(), 1, packet.getPayloadLength());
        } catch (CJException e) {
            throw failure(e);
        } catch (RuntimeException e) {
            // Closing takes the driver's buffers away from under a read.
            throw closed ? server.address().failure(0, "the binlog's stream was closed", e) : e;
        }
    }

    @Override
    public void close() {
        closed = true;
        server.close();
    }

    private void request(BinlogPosition start, Duration heartbeat) {
        server.execute("SET @master_binlog_checksum = @@global.binlog_checksum,"
                + " @source_binlog_checksum = @@global.binlog_checksum,"
                + " @master_heartbeat_period = " + heartbeat.toNanos() + ","
                + " @source_heartbeat_period = " + heartbeat.toNanos() + ","
                + " @mariadb_slave_capability = " + KNOWS_MARIADB_GTIDS);
        // A server drops a replica when another comes with its id.
        int replicaId = ThreadLocalRandom.current().nextInt(1 << 30, Integer.MAX_VALUE);
        byte[] request = new ByteWriter()
                .writeByte(COM_BINLOG_DUMP)
                .writeInt((int) start.offset())
                .write(NO_FLAGS)
                .writeInt(replicaId)
                .write(start.file())
                .toByteArray();
        NativePacketPayload packet = new NativePacketPayload(request);
        packet.setPosition(request.length);
        try {
            protocol.sendCommand(packet, /* skipCheck= */ true, /* timeoutMillis= */ 0);
        } catch (CJException e) {
            throw failure(e);
        }
    }

    private FreshetException failure(CJException cause) {
        int code = cause.getVendorCode();
        return server.address().failure(code, code == 0 ? "it hung up" : String.valueOf(cause.getMessage()), cause);
    }
}
