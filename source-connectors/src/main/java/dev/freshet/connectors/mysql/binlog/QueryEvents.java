package dev.freshet.connectors.mysql.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.mysql.rows.BinlogNumbers;
import dev.freshet.connectors.mysql.schema.LoggedStatement;
import dev.freshet.connectors.mysql.schema.SqlTokens;
import dev.freshet.connectors.mysql.server.NameCaseRule;
import dev.freshet.connectors.mysql.server.ServerCharsets;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TextDecoder;
import dev.freshet.pipeline.sql.SqlTokenizer;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Reads the statements of a server's binlog, each by the character set and SQL mode of the session that ran it.
 *
 * <pre>
 * body     = thread (4), seconds taken (4), size of the database's name (1), error (2), size of the settings (2),
 *            for a LOAD DATA its file (13), settings, the database's name, 0, the statement
 * settings = for each, its code (1) and its value
 * </pre>
 */
public final class QueryEvents {
    private static final int LOAD_FILE_BYTES = 13;

    private static final int SQL_MODE = 1;
    private static final int CHARSETS = 4;
    private static final int TIME_ZONE = 5;
    private static final int CATALOG = 6;
    private static final int INVOKER = 11;
    private static final int USED_DATABASES = 12;
    private static final int MARIADB_ALTER_PHASE = 130;

    /** The sizes of the other settings that may stand before those, by their codes. */
    private static final Map<Integer, Integer> OTHER_SETTINGS =
            Map.of(0, 4, 3, 4, 7, 2, 8, 2, 9, 8, 10, 4, 13, 3, 128, 3, 129, 8);

    private static final long ANSI_QUOTES = 1 << 2;
    private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
    private static final long STRICT_TABLES = 1 << 21 | 1 << 22;
    private static final int TOO_MANY_DATABASES = 254;

    /** Under {@code binlog_alter_two_phase} an ALTER is logged when it starts, and again when it commits or fails. */
    private static final int STARTS_OR_FAILS = 2 | 8;

    private static final class Settings {
        long sqlMode;
        int clientCollation;

        @Nullable
        List<String> usedDatabases;

        boolean takesEffect = true;
    }

    private final SourceServer server;
    private final NameCaseRule names;
    private final Map<Integer, Optional<TextDecoder>> decoders = new HashMap<>();

    public QueryEvents(SourceServer server, NameCaseRule names) {
        this.server = server;
        this.names = names;
    }

    public LoggedStatement read(BinlogEvent event) {
        ByteReader in = event.body();
        in.skip(Integer.BYTES);
        long endedAt = TimeUnit.MICROSECONDS.toSeconds(event.micros()) + in.readInt();
        int databaseBytes = in.readByte();
        in.skip(Short.BYTES);
        long settingsBytes = BinlogNumbers.littleEndian(in, Short.BYTES);
        in.skip(event.type() == BinlogEvent.EXECUTE_LOAD ? LOAD_FILE_BYTES : 0);
        Settings settings = readSettings(new ByteReader(in.array(), in.skip(settingsBytes), in.position()));
        String database = BinlogNumbers.text(in, databaseBytes);
        in.skip(1);
        String sql = settings.takesEffect ? text(in, settings.clientCollation) : "";
        SqlTokenizer dialect = SqlTokenizer.mySql(
                server.isMariaDb(),
                (settings.sqlMode & ANSI_QUOTES) != 0,
                (settings.sqlMode & NO_BACKSLASH_ESCAPES) == 0);
        var session = new LoggedStatement.Session(
                database,
                Optional.ofNullable(settings.usedDatabases),
                (settings.sqlMode & STRICT_TABLES) != 0,
                endedAt);
        return new LoggedStatement(sql, SqlTokens.of(sql, dialect), session, names);
    }

    private static Settings readSettings(ByteReader in) {
        Settings settings = new Settings();
        while (in.remaining() > 0) {
            int code = in.readByte();
            switch (code) {
                case SQL_MODE -> settings.sqlMode = in.readLong();
                case CHARSETS -> {
                    settings.clientCollation = (int) BinlogNumbers.littleEndian(in, Short.BYTES);
                    in.skip(2 * Short.BYTES);
                }
                case TIME_ZONE, CATALOG -> in.skip(in.readByte());
                case INVOKER -> {
                    in.skip(in.readByte());
                    in.skip(in.readByte());
                }
                case USED_DATABASES -> settings.usedDatabases = readDatabases(in);
                case MARIADB_ALTER_PHASE -> {
                    settings.takesEffect = (in.readByte() & STARTS_OR_FAILS) == 0;
                    return settings;
                }
                default -> in.skip(OTHER_SETTINGS.getOrDefault(code, in.remaining()));
            }
        }
        return settings;
    }

    private static @Nullable List<String> readDatabases(ByteReader in) {
        int count = in.readByte();
        if (count == TOO_MANY_DATABASES) {
            return null;
        }
        List<String> databases = new ArrayList<>();
        while (databases.size() < count) {
            int start = in.position();
            int length = 0;
            while (in.readByte() != 0) {
                length++;
            }
            databases.add(new String(in.array(), start, length, UTF_8));
        }
        return databases;
    }

    private String text(ByteReader in, int collation) {
        int from = in.position();
        int to = from + in.remaining();
        String asUtf8 = new String(in.array(), from, to - from, UTF_8);
        Optional<TextDecoder> decoder = asUtf8.chars().allMatch(character -> character < 0x80)
                ? Optional.empty()
                : decoders.computeIfAbsent(collation, this::decoderOf);
        if (decoder.isEmpty()) {
            return asUtf8;
        }
        try {
            ByteWriter utf8 = new ByteWriter();
            decoder.get().decode(in.array(), from, to, utf8);
            return new String(utf8.array(), 0, utf8.size(), UTF_8);
        } catch (BadValueException e) {
            // It holds a binary string. Its keywords can be read all the same.
            return asUtf8;
        }
    }

    private Optional<TextDecoder> decoderOf(int collation) {
        return server
                .query("SELECT character_set_name FROM information_schema.collations WHERE id = " + collation)
                .stream()
                .map(row -> row.get(0))
                .filter(charset -> !ServerCharsets.needsNoDecoding(charset) && !charset.equals("binary"))
                .findAny()
                .flatMap(server.charsets()::decoder);
    }
}
