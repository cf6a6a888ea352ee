package dev.freshet.connectors.mysql;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import dev.freshet.connectors.agent.ConnectorContext;
import dev.freshet.connectors.agent.ConnectorKind;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.connectors.mysql.binlog.BinlogStream;
import dev.freshet.connectors.mysql.binlog.LostBinlog;
import dev.freshet.connectors.mysql.binlog.OpenTransaction;
import dev.freshet.connectors.mysql.binlog.OpenTransaction.RolledBack;
import dev.freshet.connectors.mysql.cursor.BinlogCursor;
import dev.freshet.connectors.mysql.cursor.CursorLocator;
import dev.freshet.connectors.mysql.cursor.TableMark;
import dev.freshet.connectors.mysql.cursor.TableMark.Phase;
import dev.freshet.connectors.mysql.schema.ColumnLayout;
import dev.freshet.connectors.mysql.schema.SourceTable;
import dev.freshet.connectors.mysql.server.BinlogMark;
import dev.freshet.connectors.mysql.server.ServerAddress;
import dev.freshet.connectors.mysql.server.ServerChecks;
import dev.freshet.connectors.mysql.server.SourceServer;
import dev.freshet.connectors.mysql.server.TableName;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.spec.SourceSpec;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code mysql:} sources of one server. They share a binlog and a feed, which keeps transactions whole. */
public final class MySqlConnector implements SourceConnector {
    public static final ConnectorKind KIND = new ConnectorKind(
            LiveSource.MySql.class,
            (sources, options) -> of(
                    sources.stream()
                            .sorted(comparingInt(source ->
                                    options.copyOrder().indexOf(source.spec().name())))
                            .toList(),
                    options.copyOrder(),
                    options.zone(),
                    options.toReadAgain(),
                    options.lookups()));

    private static final Duration LONGEST_SIGN_IN = Duration.ofSeconds(30);

    private record Member(SourceSpec source, TableName table, boolean snapshot) {
        boolean canBeCopiedAgain() {
            return source.isKeyed() && snapshot;
        }
    }

    private final ServerAddress address;
    private final ZoneId zone;
    private final Function<String, Set<String>> lookups;
    private final List<Member> members;
    private final Collection<String> allSources;
    private final List<String> warnings = new ArrayList<>();

    /** Emptied once the staging area has a cursor that says so. */
    private final Set<String> toCopyAgain;

    /** The end of the binlog when the agent started, which is where a server with no cursor is read from. */
    private @Nullable BinlogMark firstSight;

    private MySqlConnector(
            ServerAddress address,
            List<Member> members,
            Collection<String> allSources,
            ZoneId zone,
            Collection<String> toCopyAgain,
            Function<String, Set<String>> lookups) {
        this.lookups = lookups;
        this.address = address;
        this.members = members;
        this.allSources = allSources;
        this.zone = zone;
        this.toCopyAgain = new HashSet<>(toCopyAgain);
    }

    /**
     * A connector for each server and user among these sources. It copies their tables in this order.
     *
     * @param allSources the names of the pipeline's sources, also of those that another agent follows
     * @param toCopyAgain the sources whose place in the binlog is given up
     * @param lookups gives the sources that the rows of a source look up
     */
    public static List<SourceConnector> of(
            List<SourceSettings> sources,
            Collection<String> allSources,
            ZoneId zone,
            Collection<String> toCopyAgain,
            Function<String, Set<String>> lookups) {
        Map<String, ServerAddress> addresses = new LinkedHashMap<>();
        Map<String, List<Member>> members = new HashMap<>();
        for (SourceSettings source : sources) {
            if (source.live().orElse(null) instanceof LiveSource.MySql settings) {
                ServerAddress address = ServerAddress.of(settings);
                String server = address + " " + address.user();
                addresses.merge(server, address, ServerAddress::stricter);
                members.computeIfAbsent(server, key -> new ArrayList<>())
                        .add(new Member(
                                source.spec(), tableName(settings, source.spec(), address), settings.snapshot()));
            }
        }
        List<SourceConnector> connectors = new ArrayList<>();
        addresses.forEach((server, address) -> connectors.add(new MySqlConnector(
                address, Objects.requireNonNull(members.get(server)), allSources, zone, toCopyAgain, lookups)));
        return connectors;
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
        try (SourceServer server = SourceServer.connect(address)) {
            ServerChecks.requireSettings(server);
            List<SourceTable> tables = describe(server);
            for (SourceTable table : tables) {
                ServerChecks.requireLogged(server, table.name());
                server.query(table.select() + " LIMIT 0");
                warnings.addAll(ServerChecks.unloggedChanges(server, table.name()));
            }
            BinlogMark head = server.headMark();
            requireRoom(tables);
            try (BinlogStream stream = BinlogStream.open(address, head.position())) {
                stream.next(LONGEST_SIGN_IN);
            }
            firstSight = head;
        }
    }

    @Override
    public void follow(ConnectorContext staging) throws InterruptedException {
        warnings.forEach(staging::notice);
        warnings.clear();
        List<RolledBack> rolledBack = new ArrayList<>();
        String home = CursorLocator.settle(staging, sources(), allSources, this::needsEveryEvent);
        while (true) {
            SourceFeed feed = CursorLocator.open(staging, home);
            try {
                run(staging, feed, CursorLocator.cursorOf(feed, home), rolledBack);
            } catch (OpenTransaction.Rewind e) {
                // Hanging up makes the staging area drop the fragments of the unfinished transaction.
                feed.close();
            }
        }
    }

    /** Whether no copy can make up for a part of the binlog that the source has not read. */
    private boolean needsEveryEvent(String source) {
        return !toCopyAgain.contains(source)
                && members.stream()
                        .anyMatch(member -> member.source().name().equals(source) && !member.canBeCopiedAgain());
    }

    private void run(
            ConnectorContext staging, SourceFeed feed, Optional<BinlogCursor> cursor, List<RolledBack> rolledBack)
            throws InterruptedException {
        try (SourceServer server = SourceServer.connect(address)) {
            // It may have come back with other settings.
            ServerChecks.requireSettings(server);
            List<SourceTable> tables = describe(server);
            BinlogMark start = start(server, cursor, tables);
            rolledBack.removeIf(range -> range.transaction().compareTo(start.position()) < 0);
            BinlogSession session = BinlogSession.of(server, tables);
            List<FollowedTable> followed = new ArrayList<>();
            for (int i = 0; i < tables.size(); i++) {
                followed.add(takeUp(members.get(i), tables.get(i), cursor, session, staging));
            }
            try (BinlogStream stream = BinlogStream.open(address, start.position())) {
                ChangeDispatcher dispatch = new ChangeDispatcher(feed, followed, start);
                BinlogReader binlog = new BinlogReader(stream, session, followed, dispatch, start, rolledBack);
                ReplicationRun replica = new ReplicationRun(staging, session, followed, binlog, dispatch);
                replica.begin();
                binlog.watch(new CatalogWatch(session, followed));
                binlog.watch(new LookupTableCopier(staging, server, dispatch, followed, lookups, zone, rolledBack));
                binlog.watch(new BinlogProgress(staging, server, dispatch, followed));
                replica.join();
                feed.awaitStaged();
                toCopyAgain.clear();
                staging.started();
                replica.follow();
            }
        }
    }

    private BinlogMark start(SourceServer server, Optional<BinlogCursor> cursor, List<SourceTable> tables) {
        if (toCopyAgain.containsAll(sources()) && cursor.isPresent()) {
            return server.headMark();
        }
        BinlogMark start = cursor.map(BinlogCursor::binlog).orElseGet(() -> Objects.requireNonNull(firstSight));
        if (!server.stillHas(start.position())) {
            throw LostBinlog.failure(
                    address,
                    "no longer has " + start.position() + ", where reading stopped: it was purged or reset, so keep"
                            + " binlogs for longer",
                    tables);
        }
        return start;
    }

    private FollowedTable takeUp(
            Member member,
            SourceTable table,
            Optional<BinlogCursor> cursor,
            BinlogSession session,
            ConnectorContext staging) {
        String name = member.source().name();
        boolean keyed = member.source().isKeyed();
        TableMark fresh = TableMark.of(table, member.snapshot() ? Phase.TO_COPY : Phase.FOLLOWING);
        TableMark stored = cursor.flatMap(known -> known.partOf(name))
                .map(part -> part.tables().get(0))
                .orElse(null);
        Function<Phase, FollowedTable> anew =
                phase -> new FollowedTable(table, fresh.in(phase, List.of()), table.layout(), session, staging, zone);
        if (stored == null) {
            return anew.apply(member.snapshot() ? Phase.TO_COPY : cursor.isPresent() ? Phase.TO_JOIN : Phase.FOLLOWING);
        } else if (stored.phase() == Phase.TO_COPY || (stored.phase() == Phase.TO_JOIN && member.canBeCopiedAgain())) {
            return anew.apply(Phase.TO_COPY);
        } else if (toCopyAgain.contains(name)) {
            if (!keyed) {
                staging.notice(
                        name + " has no key, so a second copy would double its rows; it goes on from now, and any"
                                + " rows since " + cursor.orElseThrow().binlog().position() + " are MISSING");
            }
            return anew.apply(keyed ? Phase.TO_COPY : Phase.TO_JOIN);
        }
        boolean edited = !stored.definition().equals(fresh.definition());
        if (edited && keyed && (member.snapshot() || stored.phase() != Phase.FOLLOWING)) {
            staging.notice(
                    name + ": its table, columns or key are not those that were copied; it will be copied again");
            return anew.apply(Phase.TO_COPY);
        } else if (edited) {
            staging.notice(name + ": its table, columns or key have changed in the pipeline, and "
                    + (keyed ? "with snapshot: false it is not copied" : "with no key it cannot be copied again")
                    + "; to fill a new column in the rows that have arrived, rebuild their tables");
        }
        Optional<ColumnLayout> layout = stored.layout().restore(table);
        TableMark mark = fresh.in(stored.phase(), stored.copiedThrough()).with(stored.layout(), stored.tableId());
        FollowedTable followed =
                new FollowedTable(table, mark, layout.orElse(ColumnLayout.UNKNOWN), session, staging, zone);
        followed.countFrom(stored.rowCount());
        if (layout.isEmpty() && !edited) {
            followed.doubt("was altered, which gave a followed column another type or place");
        }
        return followed;
    }

    private List<SourceTable> describe(SourceServer server) {
        return members.stream()
                .map(member -> SourceTable.describe(server, member.table(), member.source()))
                .toList();
    }

    private void requireRoom(List<SourceTable> tables) {
        if (!BinlogCursor.hasRoomFor(
                tables.stream().map(table -> TableMark.of(table, Phase.TO_COPY)).toList())) {
            throw new FreshetException(
                    Fault.USAGE,
                    tables.size() + " tables of " + address
                            + " are too many for one cursor; part them between two users");
        }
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
