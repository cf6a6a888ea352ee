package dev.freshet.connectors.mysql;

import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.agent.Connector;
import dev.freshet.connectors.agent.Feed;
import dev.freshet.connectors.agent.Staging;
import dev.freshet.connectors.mysql.TableMark.Phase;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.pipeline.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Resources;
import dev.freshet.records.block.Block;
import dev.freshet.records.spec.SourceSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@code mysql:} sources of one server. They share a binlog and a feed, which keeps transactions whole. */
public final class MySqlConnector implements Connector {
    private static final Duration LONGEST_SIGN_IN = Duration.ofSeconds(30);

    private record Member(SourceSpec source, TableName table, boolean snapshot) {}

    private final ServerAddress address;
    private final ZoneId zone;
    private final List<Member> members = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    /** Emptied once the staging area has a cursor that says so. */
    private final Set<String> toCopyAgain;

    /** The end of the binlog when the agent started, which is where a server with no cursor is read from. */
    private @Nullable BinlogMark firstSight;

    private MySqlConnector(ServerAddress address, ZoneId zone, Collection<String> toCopyAgain) {
        this.address = address;
        this.zone = zone;
        this.toCopyAgain = new HashSet<>(toCopyAgain);
    }

    /**
     * A connector for each server and user among these sources. It copies their tables in this order.
     *
     * @param toCopyAgain the sources whose place in the binlog is given up
     */
    public static List<Connector> of(List<SourceSettings> sources, ZoneId zone, Collection<String> toCopyAgain) {
        Map<String, MySqlConnector> byServer = new LinkedHashMap<>();
        for (SourceSettings source : sources) {
            if (source.live().orElse(null) instanceof LiveSource.MySql settings) {
                ServerAddress address = ServerAddress.of(settings);
                byServer.computeIfAbsent(
                                address + " " + address.user(), key -> new MySqlConnector(address, zone, toCopyAgain))
                        .members
                        .add(new Member(
                                source.spec(), tableName(settings, source.spec(), address), settings.snapshot()));
            }
        }
        return List.copyOf(byServer.values());
    }

    @Override
    public String description() {
        return members.stream().map(member -> member.source().name()).collect(joining(", ")) + " from " + address;
    }

    @Override
    public List<String> sources() {
        return members.stream().map(member -> member.source().name()).toList();
    }

    @Override
    public void check() throws InterruptedException {
        try (Server server = Server.connect(address)) {
            ServerChecks.requireSettings(server);
            List<Table> tables = describe(server);
            for (Table table : tables) {
                ServerChecks.requireLogged(server, table.name());
                server.query(table.select() + " LIMIT 0");
                warnings.addAll(ServerChecks.unloggedChanges(server, table.name()));
            }
            BinlogMark head = head(server);
            requireRoom(head, tables);
            try (BinlogStream stream = BinlogStream.open(address, head.position())) {
                stream.next(LONGEST_SIGN_IN);
            }
            firstSight = head;
        }
    }

    @Override
    public void follow(Staging staging) throws InterruptedException {
        warnings.forEach(staging::notice);
        warnings.clear();
        Feed feed = openFeed(staging);
        Optional<BinlogCursor> cursor = feed.cursor()
                .map(text -> BinlogCursor.parse(text, members.get(0).source().name()));
        try (Resources opened = new Resources()) {
            Replica replica;
            // The connection is not kept while it would only idle.
            try (Server server = Server.connect(address)) {
                List<Table> tables = describe(server);
                BinlogMark start = start(server, cursor, tables);
                List<FollowedTable> followed = new ArrayList<>();
                for (int i = 0; i < tables.size(); i++) {
                    followed.add(takeUp(members.get(i), tables.get(i), cursor, staging));
                }
                BinlogStream stream = opened.add(BinlogStream.open(address, start.position()));
                replica = new Replica(staging, feed, server, stream, followed, start);
                replica.begin(server);
                feed.awaitStaged();
                toCopyAgain.clear();
                staging.started();
                replica.copy(server);
            }
            replica.follow();
        }
    }

    /** The feed goes by the name of whichever source was first when it began, so that sources may be added. */
    private Feed openFeed(Staging staging) throws InterruptedException {
        for (Member member : members) {
            Feed feed = staging.open(member.source().name(), "binlog");
            if (feed.cursor().isPresent()) {
                return feed;
            }
            feed.close();
        }
        return staging.open(members.get(0).source().name(), "binlog");
    }

    private BinlogMark start(Server server, Optional<BinlogCursor> cursor, List<Table> tables) {
        if (members.stream()
                        .allMatch(member -> toCopyAgain.contains(member.source().name()))
                && cursor.isPresent()) {
            return head(server);
        }
        BinlogMark start = cursor.map(BinlogCursor::binlog).orElseGet(() -> Objects.requireNonNull(firstSight));
        if (!server.stillHas(start.position())) {
            throw Replica.lostBinlog(
                    address,
                    "no longer has " + start.position() + ", where reading stopped: it was purged or reset, so keep"
                            + " binlogs for longer",
                    tables);
        }
        return start;
    }

    private FollowedTable takeUp(Member member, Table table, Optional<BinlogCursor> cursor, Staging staging) {
        String name = member.source().name();
        boolean keyed = member.source().isKeyed();
        TableMark fresh = TableMark.of(table, member.snapshot() ? Phase.TO_COPY : Phase.FOLLOWING);
        TableMark stored = cursor.stream()
                .flatMap(known -> known.tables().stream())
                .filter(mark -> mark.source().equals(fresh.source()))
                .findAny()
                .orElse(null);
        if (stored == null || stored.phase() == Phase.TO_COPY) {
            boolean joinsLate = stored == null && cursor.isPresent() && !member.snapshot();
            Phase phase = stored != null ? Phase.TO_COPY : joinsLate ? Phase.TO_JOIN : fresh.phase();
            return new FollowedTable(table, fresh.in(phase, List.of()), zone);
        } else if (toCopyAgain.contains(name)) {
            if (!keyed) {
                staging.notice(
                        name + " has no key, so a second copy would double its rows; it goes on from now, and any"
                                + " rows since " + cursor.orElseThrow().binlog().position() + " are MISSING");
            }
            return new FollowedTable(table, fresh.in(keyed ? Phase.TO_COPY : Phase.TO_JOIN, List.of()), zone);
        } else if (!stored.definition().equals(fresh.definition())) {
            // The rows that wait in the binlog must bear out the catalog, which may be further on.
            TableMark edited = fresh.with(fresh.layout().placed(table.ordinals(), table.width()));
            return new FollowedTable(table, keyed ? edited : edited.in(stored.phase(), List.of()), zone);
        }
        FollowedTable followed = new FollowedTable(table, stored, zone);
        if (followed.takesEvents() && !stored.layout().meansTheSameAs(table)) {
            throw followed.halt("was altered, which gave a followed column another type");
        }
        return followed;
    }

    private List<Table> describe(Server server) {
        return members.stream()
                .map(member -> Table.describe(server, member.table(), member.source()))
                .toList();
    }

    private void requireRoom(BinlogMark head, List<Table> tables) {
        List<TableMark> marks =
                tables.stream().map(table -> TableMark.of(table, Phase.TO_COPY)).toList();
        if (new BinlogCursor(head, marks).format().length() + 2 * TableMark.MAX_KEY_CHARS > Block.MAX_CURSOR_BYTES) {
            throw new FreshetException(
                    Fault.USAGE,
                    tables.size() + " tables of " + address
                            + " are too many for one cursor; part them between two users");
        }
    }

    private static BinlogMark head(Server server) {
        long micros = server.nowMicros();
        return new BinlogMark(server.head(), "", micros);
    }

    static TableName tableName(LiveSource.MySql settings, SourceSpec source, ServerAddress address) {
        String name = settings.table().orElse(source.name());
        int dot = name.indexOf('.');
        if (dot < 0 && address.database().isEmpty()) {
            throw settings.setting().error("name the database, in the URL or as table: DATABASE.TABLE");
        }
        return new TableName(dot < 0 ? address.database() : name.substring(0, dot), name.substring(dot + 1));
    }
}
