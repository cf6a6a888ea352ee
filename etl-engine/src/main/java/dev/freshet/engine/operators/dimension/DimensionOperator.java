package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.operators.dimension.MemberStore.Member;
import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.engine.step.Operator;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.engine.step.Output;
import dev.freshet.engine.step.Pairing;
import dev.freshet.engine.step.Pairing.Change;
import dev.freshet.engine.step.Recalling;
import dev.freshet.engine.step.Relayout;
import dev.freshet.engine.step.Storing;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the changes of a keyed input into those of a dimension.
 *
 * <p>It compares a row with what it has stored, never with the row that is taken back. So a rejected row leaves no
 * trace, and neither does taking it back.
 */
final class DimensionOperator implements Operator, Recalling, Storing, Adopting, CurrentVersions {
    private record Row(byte[] key, RowPack rows, int index) {}

    /**
     * A change of a known member that is under way. It rewrites the older versions first, and they may be many.
     *
     * @param time when it takes effect
     * @param revised what becomes of the member's latest version
     * @param opened the version that follows that one, if any does
     */
    private record Revision(
            byte[] key,
            Member member,
            long stated,
            long time,
            MemberVersion revised,
            @Nullable MemberVersion opened,
            int cause) {}

    private final DimensionAttributes attributes;
    private final ChangeTimes times;
    private final SurrogateKeys surrogateKeys;
    private final MemberStore members;
    private final EffectiveTimes effectiveTimes;
    private final int packSize;
    private final Pairing<Row> changes = new Pairing<>((before, after) -> Arrays.equals(before.key(), after.key()));
    private final PackBuilder output;
    private final ByteWriter scratch = new ByteWriter();
    private @Nullable Revision revision;
    private long nextToRewrite;

    DimensionOperator(
            DimensionAttributes attributes, ChangeTimes times, SurrogateKeys surrogateKeys, OperatorContext context) {
        this.attributes = attributes;
        this.times = times;
        this.surrogateKeys = surrogateKeys;
        this.members = new MemberStore(context);
        this.effectiveTimes = new EffectiveTimes(times, members);
        this.packSize = context.packSize();
        this.output = new PackBuilder(context.schema());
    }

    @Override
    public void accept(int port, RowPack rows, Output out) {
        Column[] keys = attributes.keys(rows);
        for (int row = 0; row < rows.size(); row++) {
            byte[] key = RowCodec.write(keys, row, scratch.clear()).toByteArray();
            changes.add(new Row(key, rows, row), rows.isRetraction(row), rows.cause(row));
        }
        resume(out);
    }

    @Override
    public void endPosition(Output out) {
        changes.flush();
        resume(out);
    }

    @Override
    public boolean hasMore() {
        return revision != null || changes.hasNext();
    }

    @Override
    public void resume(Output out) {
        while (hasMore() && output.size() < packSize) {
            if (revision == null) {
                begin(changes.next(), out);
            } else if (nextToRewrite < revision.member().olderVersions()) {
                rewriteOlder(revision, nextToRewrite++);
            } else {
                finish(revision);
                revision = null;
            }
        }
        if (output.size() > 0) {
            out.emit(output.build());
        }
    }

    @Override
    public void recall(Consumer<RowPack> sink) {
        members.forEachVersion(version -> {
            version.put(output, false, RowPack.NO_CAUSE);
            if (output.size() == packSize) {
                sink.accept(output.build());
            }
        });
        sink.accept(output.build());
    }

    /** The cells lie between the surrogate key and the three columns of validity. */
    @Override
    public List<Schema> layouts() {
        List<Field> fields = output.schema().fields();
        return List.of(new Schema(fields.subList(1, fields.size() - 3)));
    }

    @Override
    public void reshape(List<Relayout> relayouts) {
        members.replaceVersions(version -> {
            ByteWriter cells = new ByteWriter();
            IntStream.range(0, version.cells().size())
                    .forEach(cell -> cells.write(version.cells().get(cell)));
            return version.with(new VersionCells(relayouts.get(0).values(new ByteReader(cells.toByteArray()))));
        });
    }

    @Override
    public List<String> needs() {
        List<String> needs = new ArrayList<>(List.of(numbered().orElseThrow()));
        needs.addAll(attributes.key());
        if (!attributes.versioned().isEmpty()) {
            needs.addAll(attributes.versioned());
            needs.addAll(List.of(DimensionStep.VALID_FROM, DimensionStep.VALID_TO));
        }
        return needs;
    }

    @Override
    public void adopt(Rows rows, State sorted) {
        new AdoptedVersions(attributes.key(), times.column(), members, surrogateKeys).adopt(rows, sorted);
    }

    @Override
    public Optional<String> numbered() {
        return Optional.of(output.schema().field(0).name());
    }

    @Override
    public RowPack asInput(RowPack rows) {
        return rows.select(IntStream.range(0, rows.size())
                .filter(row -> AdoptedVersions.isOpen(rows, row))
                .toArray());
    }

    @Override
    public List<String> memberKey() {
        return attributes.key();
    }

    @Override
    public List<String> repeatedColumns() {
        return attributes.repeated();
    }

    @Override
    public void forEachCurrent(Consumer<RowPack> sink) {
        recall(versions -> sink.accept(asInput(versions)));
    }

    private void begin(Change<Row> change, Output out) {
        Row row = change.after();
        if (row == null) {
            delete(Objects.requireNonNull(change.before()), change.cause(), out);
            return;
        }
        OptionalLong stated = times.ofAddition(row.rows(), row.index(), out.moment());
        Member member = members.get(row.key());
        if (stated.isEmpty()) {
            out.reject(
                    row.rows(),
                    row.index(),
                    times.column().orElseThrow() + " is NULL, so the change has no place in the history");
        } else if (member == null) {
            long surrogateKey = surrogateKeys.take(row.key());
            MemberVersion first = new MemberVersion(
                    surrogateKey, stated.getAsLong(), MemberVersion.OPEN, attributes.read(row.rows(), row.index()));
            members.put(row.key(), new Member(first.from(), 0, first));
            first.put(output, false, change.cause());
        } else {
            revise(row, member, stated.getAsLong(), change.cause(), out);
        }
    }

    private void delete(Row row, int cause, Output out) {
        Member member = members.get(row.key());
        if (member == null || !member.latest().isOpen()) {
            return;
        }
        long time = effectiveTimes.ofDelete(row.key(), member, cause, out.moment());
        if (out.moment().predatesCorrections() && time < member.lastChange()) {
            RowPack deleted = row.rows().select(new int[] {row.index()}).withRetractions(new boolean[1]);
            out.report(deleted, 0, tooEarly("delete", time, member));
            return;
        }
        start(new Revision(
                row.key(), member, time, time, member.latest().notAfter(time).until(time), null, cause));
    }

    private void revise(Row row, Member member, long stated, int cause, Output out) {
        byte[] key = row.key();
        OptionalLong effective = effectiveTimes.ofAddition(key, member, stated, cause, out.moment());
        if (effective.isEmpty()) {
            out.reject(row.rows(), row.index(), tooEarly("change", stated, member));
            return;
        }
        long time = effective.getAsLong();
        VersionCells arriving = attributes.read(row.rows(), row.index());
        MemberVersion latest = member.latest().notAfter(time);
        boolean misdated = member.latest().from() > time;
        // Of changes with equal times, the last one wins, whether the earlier one was a delete or opened the version.
        boolean goesOn = latest.isOpen() || (latest.to() == time && !surrogateKeys.isInferred(key));
        // A start far in the future was a mistake, and is replaced. A nearer one was a real change on a fast clock.
        boolean replaces = misdated ? member.latest().from() > times.dayAhead(out.moment()) : latest.from() == time;
        boolean sameHistory = !attributes.differInHistory(latest.cells(), arriving);
        boolean opens = !goesOn || !(sameHistory || replaces);
        VersionCells predecessor = opens || sameHistory ? latest.cells() : beforeLatest(key, member);
        VersionCells cells = attributes.withPrevious(arriving, latest.cells(), predecessor);
        MemberVersion overwritten = latest.with(attributes.overwrite(latest.cells(), cells));
        if (opens) {
            MemberVersion opened = new MemberVersion(surrogateKeys.take(key), time, MemberVersion.OPEN, cells);
            start(new Revision(
                    key, member, stated, time, overwritten.until(Math.min(latest.to(), time)), opened, cause));
        } else {
            MemberVersion current = sameHistory && !misdated ? overwritten : latest.with(cells);
            start(new Revision(key, member, stated, time, current.until(MemberVersion.OPEN), null, cause));
        }
    }

    private @Nullable VersionCells beforeLatest(byte[] key, Member member) {
        return member.olderVersions() == 0
                ? null
                : members.older(key, member.olderVersions() - 1).cells();
    }

    private void start(Revision change) {
        revision = change;
        nextToRewrite = attributes.overwrites(
                        change.member().latest().cells(), change.revised().cells())
                ? 0
                : members.endedBy(change.time(), change.key(), change.member());
    }

    private void rewriteOlder(Revision change, long number) {
        MemberVersion before = members.older(change.key(), number);
        MemberVersion after = before.with(
                        attributes.overwrite(before.cells(), change.revised().cells()))
                .notAfter(change.time());
        members.putOlder(change.key(), number, after);
        replace(before, after, change.cause());
    }

    private void finish(Revision change) {
        long olderVersions = change.member().olderVersions();
        MemberVersion opened = change.opened();
        replace(change.member().latest(), change.revised(), change.cause());
        if (opened != null) {
            members.putOlder(change.key(), olderVersions++, change.revised());
            opened.put(output, false, change.cause());
        }
        members.put(
                change.key(), new Member(change.stated(), olderVersions, opened == null ? change.revised() : opened));
    }

    private void replace(MemberVersion before, MemberVersion after, int cause) {
        if (before.from() != after.from()
                || before.to() != after.to()
                || !before.cells().sameAs(after.cells())) {
            before.put(output, true, cause);
            after.put(output, false, cause);
        }
    }

    private String tooEarly(String what, long time, Member member) {
        return "this " + what + " of " + times.format(time) + " is earlier than the member's latest change, of "
                + times.format(member.changedAt());
    }
}
