package dev.freshet.adsa.restore;

import dev.freshet.adsa.follow.CopyOrder;
import dev.freshet.adsa.follow.SourceConnectors;
import dev.freshet.connectors.agent.CatchUpRun;
import dev.freshet.connectors.agent.SourceConnector;
import dev.freshet.connectors.file.SenderNames;
import dev.freshet.engine.change.adoption.FactTable;
import dev.freshet.engine.change.adoption.LoadedRows;
import dev.freshet.engine.change.adoption.SourceCatchUp;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.state.StateStore;
import dev.freshet.pipeline.sections.LiveSource;
import dev.freshet.pipeline.sections.SourceSettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import dev.freshet.warehouse.Remodeling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives live sources their places after the data folder was lost, or when tables are first adopted. An agent with no cursor reads a source from its
 * start, which doubles rows that have no key, and repeats the history of a dimension. Such sources are therefore read once
 * here, and only what the warehouse lacks is sent, with the cursors that the agent then goes on from.
 */
final class SourceRecovery {
    /** One source with no key that is read again. */
    private static final class Rereading {
        private final String source;
        private final FreshetException unknowable;

        /** Null where all that the source holds is taken to be loaded. */
        private final @Nullable LoadedRows loaded;

        private long skipped;
        private long sent;

        Rereading(String source, FreshetException unknowable, @Nullable LoadedRows loaded) {
            this.source = source;
            this.unknowable = unknowable;
            this.loaded = loaded;
        }

        Changes missing(Changes changes) {
            try {
                int[] places = loaded == null ? new int[0] : loaded.missingAmong(changes.rows());
                skipped += changes.rows().size() - places.length;
                sent += places.length;
                return changes.select(places);
            } catch (LoadedRows.Ambiguous e) {
                throw unknowable;
            }
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Plan plan;
    private final StateStore scratch;
    private final Map<String, Rereading> rereadings = new LinkedHashMap<>();
    private final Map<String, SourceCatchUp> replays = new LinkedHashMap<>();
    private final List<String> description = new ArrayList<>();
    private List<SourceConnector> connectors = List.of();

    SourceRecovery(Plan plan, StateStore scratch) {
        this.plan = plan;
        this.scratch = scratch;
        plan.pipeline().sources().stream()
                .filter(source -> startsAtTheEnd(source.live().orElse(null)))
                .forEach(source -> description.add("source " + source.spec().name()
                        + " goes on from the agent's next start, and its changes until then are MISSING"));
    }

    /** A table needs nothing here, since its copy holds only the current rows. */
    void prepareKeyed(StateStore adoption) {
        for (SourceSettings source : plan.pipeline().sources()) {
            if (canBeReadAgain(source)
                    && source.keyedTable().isEmpty()
                    && SourceCatchUp.isNeeded(plan, source.spec())) {
                replays.put(source.spec().name(), new SourceCatchUp(plan, source.spec(), adoption, scratch));
                description.add("source " + source.spec().name()
                        + " is read again, and each key's changes since its adopted row are sent");
            }
        }
    }

    /** {@code fromNow} takes all that the sources hold to be loaded. */
    void prepareKeyless(Remodeling warehouse, boolean fromNow) {
        plan.pipeline().sources().stream()
                .filter(source -> canBeReadAgain(source) && !source.spec().isKeyed())
                .forEach(source -> prepare(
                        source.spec(),
                        warehouse,
                        warehouse::holdsRows,
                        fromNow,
                        "add --from-now to go on from its present end"));
    }

    /** For a first start, at which only tables that say so are adopted. Returns whether a source has to be read. */
    boolean prepareAdopted(Remodeling warehouse) {
        Predicate<TableSpec> adopted =
                table -> table.existing() == TableSpec.Existing.ADOPT && warehouse.holdsRows(table);
        plan.pipeline().sources().stream()
                .filter(SourceRecovery::isCopiedWithoutKey)
                .forEach(
                        source -> prepare(source.spec(), warehouse, adopted, false, "give the source snapshot: false"));
        return !rereadings.isEmpty();
    }

    static boolean isCopiedWithoutKey(SourceSettings source) {
        return !source.spec().isKeyed()
                && source.live().orElse(null) instanceof LiveSource.MySql table
                && table.snapshot();
    }

    /** Throws if a source that has been prepared cannot be read. */
    void check() throws InterruptedException {
        connectors = neededConnectors();
        for (SourceConnector connector : connectors) {
            connector.check();
        }
    }

    /** What will happen, a sentence a line. */
    List<String> description() {
        return description;
    }

    /** Returns what has happened, likewise. */
    List<String> run(Endpoint stagingArea, Consumer<String> notices) throws InterruptedException {
        for (SourceConnector connector : connectors) {
            CatchUpRun.run(connector, stagingArea, this::missing, notices);
            for (String source : connector.sources()) {
                SourceCatchUp replay = replays.get(source);
                if (replay != null) {
                    send(replay, source, stagingArea);
                }
            }
        }
        return rereadings.values().stream()
                .map(read -> "source " + read.source + ": " + read.skipped + " of its rows were passed over, and "
                        + read.sent + " sent")
                .toList();
    }

    private static void send(SourceCatchUp replay, String source, Endpoint stagingArea) throws InterruptedException {
        try (DirectSender sender =
                DirectSender.connect(stagingArea, SenderNames.ofFeed(source, "recovery"), PATIENCE)) {
            for (Iterator<Changes> blocks = replay.release(); blocks.hasNext(); ) {
                sender.send(blocks.next(), "");
            }
            sender.awaitStaged();
        }
    }

    private Changes missing(Changes changes) {
        SourceCatchUp replay = replays.get(changes.source());
        if (replay != null) {
            return replay.hold(changes);
        }
        Rereading rereading = rereadings.get(changes.source());
        return rereading == null ? changes : rereading.missing(changes);
    }

    private void prepare(
            SourceSpec source, Remodeling warehouse, Predicate<TableSpec> holdsRows, boolean fromNow, String wayOut) {
        String name = source.name();
        List<String> atRisk = FactTable.tablesAtRisk(plan, name, holdsRows);
        if (atRisk.isEmpty()) {
            return;
        }
        FreshetException unknowable = new FreshetException(
                Fault.USAGE,
                "source " + name + " has no key, and no table tells which of its rows have been loaded; empty "
                        + String.join(", ", atRisk) + ", to have the agent send all that the source holds, or "
                        + wayOut);
        LoadedRows loaded = null;
        if (fromNow) {
            description.add(
                    "source " + name + " goes on from its present end, and any rows that were not loaded are MISSING");
        } else {
            FactTable facts = FactTable.of(plan, name, holdsRows).orElseThrow(() -> unknowable);
            loaded = new LoadedRows(facts, source, plan.pipeline().zone(), scratch.open(name));
            warehouse.read(facts.table(), loaded::add);
            description.add("source " + name + " is read again, and the rows that table "
                    + facts.table().name() + " lacks are sent");
        }
        rereadings.put(name, new Rereading(name, unknowable, loaded));
    }

    /** Sources that share a binlog share a cursor, so all of them are read if one is. So are those that they look up. */
    private List<SourceConnector> neededConnectors() {
        Set<String> prepared = new HashSet<>(rereadings.keySet());
        prepared.addAll(replays.keySet());
        if (prepared.isEmpty()) {
            return List.of();
        }
        CopyOrder order = new CopyOrder(plan);

        List<SourceSettings> sources = plan.pipeline().sources().stream()
                .filter(source -> source.live().orElse(null) instanceof LiveSource.MySql || canBeReadAgain(source))
                .filter(source -> prepared.contains(source.spec().name())
                        || source.live().orElseThrow().setting().isKnown())
                .toList();
        Set<String> needed = new HashSet<>(prepared);
        prepared.forEach(source -> needed.addAll(order.before(source)));
        return SourceConnectors.of(plan, sources, List.of()).stream()
                .filter(connector -> !Collections.disjoint(connector.sources(), needed))
                .sorted(SourceConnectors.readingOrder(plan, needed::contains))
                .toList();
    }

    private static boolean canBeReadAgain(SourceSettings source) {
        LiveSource live = source.live().orElse(null);
        return live != null && !(live instanceof LiveSource.Spool) && !startsAtTheEnd(live);
    }

    private static boolean startsAtTheEnd(@Nullable LiveSource live) {
        return (live instanceof LiveSource.MySql table && !table.snapshot())
                || (live instanceof LiveSource.Kafka topic && topic.start() == LiveSource.Kafka.Start.LATEST);
    }
}
