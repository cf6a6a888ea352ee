package dev.freshet.flink.stage;

import static java.util.Objects.requireNonNull;

import dev.freshet.engine.step.Moment;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.LogEntry;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows that one task has been given at a position, route after route. A row's number among them is the cause that
 * operators see, so whatever they make of it leads back to its tags. The halves of an update share the first's.
 */
final class StageInput {
    private final ParcelInbox.Delivery delivery;
    private final RowTags tags;
    private final boolean[] retractions;
    private final int[] causes;

    StageInput(ParcelInbox.Delivery delivery) {
        this.delivery = delivery;
        List<RowTags> parts = new ArrayList<>();
        delivery.rows().values().forEach(rows -> parts.add(rankedAfter(parts.size(), rows.tags())));
        this.tags = RowTags.concat(parts);
        this.retractions = new boolean[tags.size()];
        this.causes = new int[tags.size()];
        int at = 0;
        for (TaggedRows rows : delivery.rows().values()) {
            for (int row = 0; row < rows.size(); row++, at++) {
                retractions[at] = rows.rows().isRetraction(row);
                boolean endsUpdate = row > 0
                        && retractions[at - 1]
                        && tags.shards()[at - 1] == tags.shards()[at]
                        && tags.compareRanks(at - 1, at) == 0;
                causes[at] = endsUpdate ? at - 1 : at;
            }
        }
    }

    RowTags tags() {
        return tags;
    }

    /** Whether the cause is a retraction whose addition, if it has one, went to another shard. */
    boolean isLoneRetraction(int cause) {
        return retractions[cause] && (cause + 1 == causes.length || causes[cause + 1] != cause);
    }

    boolean isLoneAddition(int cause) {
        return !retractions[cause];
    }

    /** The rows of one input of a step, by shard. */
    Map<Integer, List<RowPack>> byShard(String step, int port) {
        ShuffleRoute.Cargo cargo = delivery.rows().keySet().stream()
                .filter(one -> one.reader().equals(step) && one.port() == port)
                .findAny()
                .orElseThrow();
        int first = delivery.rows().entrySet().stream()
                .takeWhile(entry -> !entry.getKey().equals(cargo))
                .mapToInt(entry -> entry.getValue().size())
                .sum();
        TaggedRows arrived = requireNonNull(delivery.rows().get(cargo));
        RowPack rows =
                cargo.widened(arrived.rows()).withCauses(Arrays.copyOfRange(causes, first, first + arrived.size()));
        long[] shards = arrived.tags().shards();
        Map<Integer, List<RowPack>> slices = new HashMap<>();
        for (int from = 0, to = 1; to <= shards.length; to++) {
            if (to == shards.length || shards[to] != shards[from]) {
                slices.put((int) shards[from], List.of(rows.slice(from, to)));
                from = to;
            }
        }
        return slices;
    }

    /** The position as operators know it, with each run of rows of one origin as changes of their own. */
    Moment moment(List<Moment.SourceColumn> recalled) {
        InputPosition position = delivery.position();
        long[] origins = tags.notes()[RowTags.ORIGIN];
        RowPack notes = RowPack.of(
                Changes.NOTES,
                List.of(Column.nulls(Type.INT, origins.length), note(RowTags.SOURCE_TIME, 0), note(RowTags.LINE, 0)),
                origins.length);
        List<Changes> runs = new ArrayList<>();
        Map<String, Integer> firstCauses = new HashMap<>();
        for (int from = 0, to = 1; to <= origins.length; to++) {
            if (to == origins.length || origins[to] != origins[from]) {
                InputPosition.Origin origin = origins[from] == RowTags.UNKNOWN
                        ? new InputPosition.Origin("", "")
                        : position.origins().get((int) origins[from]);
                firstCauses.putIfAbsent(origin.source(), from);
                runs.add(changes(origin, notes.slice(from, to)));
                from = to;
            }
        }
        // A position with no changes at all would be taken for a clock tick.
        if (runs.isEmpty() && !position.origins().isEmpty()) {
            runs.add(changes(position.origins().get(0), notes));
        }
        Moment moment =
                new Moment(new LogEntry(position.number(), position.stagedMicros(), position.endsTransaction(), runs));
        for (int i = 0; i < recalled.size(); i++) {
            moment.keep(
                    recalled.get(i),
                    note(
                            RowTags.FIRST_RECALLED + i,
                            firstCauses.getOrDefault(recalled.get(i).source(), 0)));
        }
        return moment;
    }

    private static Changes changes(InputPosition.Origin origin, RowPack notes) {
        return new Changes(
                origin.source(), origin.name(), RowPack.of(Schema.of(), List.of(), notes.size()), notes, List.of());
    }

    private Column note(int note, int firstRow) {
        ColumnBuilder values = new ColumnBuilder(Type.BIGINT, tags.size() - firstRow);
        for (int row = firstRow; row < tags.size(); row++) {
            if (tags.notes()[note][row] == RowTags.UNKNOWN) {
                values.appendNull();
            } else {
                values.putLong(tags.notes()[note][row]);
            }
        }
        return values.build();
    }

    private static RowTags rankedAfter(int earlierRoutes, RowTags tags) {
        long[][] ranks = new long[1 + tags.ranks().length][];
        ranks[0] = new long[tags.size()];
        Arrays.fill(ranks[0], earlierRoutes);
        System.arraycopy(tags.ranks(), 0, ranks, 1, tags.ranks().length);
        return new RowTags(tags.shards(), tags.notes(), ranks);
    }
}
