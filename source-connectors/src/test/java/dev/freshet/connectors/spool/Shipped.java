package dev.freshet.connectors.spool;

import dev.freshet.connectors.agent.SourceFeed;
import dev.freshet.formats.ReadSettings;
import dev.freshet.records.block.Changes;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.pack.TextFormatter;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** A staging area that keeps changes as text. What it was not asked to stage is lost when the agent is killed. */
final class Shipped implements SourceFeed {
    static final ReadSettings SETTINGS = ReadSettings.of(
                    new SourceSpec("items", Schema.parse("id: int not null", "name: text"), List.of("id")),
                    FileFormat.of(
                            FixedFormat.of(
                                    FixedLayout.ofWidths(List.of(Map.entry("id", 1), Map.entry("name", 7))), null),
                            null),
                    ZoneOffset.UTC)
            .inChunksOf(5, 1 << 20);

    private static final class Killed extends RuntimeException {}

    final List<String> changes = new ArrayList<>();
    final List<String> notices = new ArrayList<>();
    BooleanSupplier kills = () -> false;

    private final List<String> fragments = new ArrayList<>();
    private Optional<String> cursor = Optional.empty();
    private Optional<String> stagedCursor = Optional.empty();
    private int stagedChanges;

    /** One run of an agent, until the spool has no more. False if it was killed first. */
    boolean ship(Path folder) throws IOException, InterruptedException {
        try (SpoolFolder spool = SpoolFolder.open(folder);
                var shipment = new SpoolShipment(spool, this, SETTINGS, Duration.ZERO, notices::add)) {
            // A claimed entry is noticed, then abandoned, then passed.
            for (int idle = 0; idle < 3; ) {
                idle = shipment.shipSome() ? 0 : idle + 1;
            }
            awaitStaged();
            return true;
        } catch (Killed killed) {
            changes.subList(stagedChanges, changes.size()).clear();
            fragments.clear();
            cursor = stagedCursor;
            return false;
        }
    }

    @Override
    public Optional<String> cursor() {
        return cursor;
    }

    @Override
    public void send(List<Changes> blocks, String newCursor) {
        sendFragment(blocks);
        changes.addAll(fragments);
        fragments.clear();
        cursor = Optional.of(newCursor);
    }

    @Override
    public void sendFragment(List<Changes> blocks) {
        requireAlive();
        for (Changes block : blocks) {
            block.snapshot().ifPresent(whole -> fragments.add("clear"));
            for (int row = 0; row < block.rows().size(); row++) {
                fragments.add(block.op(row) + " " + spell(block, row));
            }
            block.unreadable().forEach(row -> fragments.add("reject " + row.reason()));
        }
    }

    @Override
    public void awaitStaged() {
        requireAlive();
        stagedCursor = cursor;
        stagedChanges = changes.size();
        requireAlive();
    }

    @Override
    public void requireAlive() {
        if (kills.getAsBoolean()) {
            throw new Killed();
        }
    }

    @Override
    public void close() {}

    private static String spell(Changes block, int row) {
        return block.rows().columns().stream()
                .map(column -> column.isNull(row) ? "" : TextFormatter.format(column, row))
                .collect(Collectors.joining("|"));
    }
}
