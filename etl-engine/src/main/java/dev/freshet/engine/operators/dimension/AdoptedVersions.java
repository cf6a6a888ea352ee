package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.Adopting;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.Column;
import dev.freshet.records.pack.RowCodec;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Times;
import dev.freshet.records.type.Type;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Reads the rows of an existing dimension table, in any order, as the versions of members. */
final class AdoptedVersions {
    private static final LocalDate FAR_FUTURE = LocalDate.of(9999, 1, 1);

    private final List<String> key;
    private final Optional<String> time;
    private final MemberStore members;
    private final SurrogateKeys surrogateKeys;
    private final ByteWriter scratch = new ByteWriter();

    AdoptedVersions(List<String> key, Optional<String> time, MemberStore members, SurrogateKeys surrogateKeys) {
        this.key = key;
        this.time = time;
        this.members = members;
        this.surrogateKeys = surrogateKeys;
    }

    /** Where the table has {@code is_current}, that decides; else a missing end, or one in the year 9999. */
    static boolean isOpen(RowPack rows, int row) {
        Column current = rows.column(DimensionStep.IS_CURRENT);
        Column end = rows.column(DimensionStep.VALID_TO);
        if (!current.isNull(row)) {
            return current.getBoolean(row);
        }
        long unit = end.type().kind() == Type.Kind.DATE ? 1 : Times.MICROS_PER_DAY;
        return end.isNull(row) || end.getLong(row) >= FAR_FUTURE.toEpochDay() * unit;
    }

    /** {@code sorted} is an empty state, which brings each member's versions together, oldest first. */
    void adopt(Adopting.Rows all, State sorted) {
        all.forEach(rows -> {
            Column[] keys = rows.columns(rows.schema().indexesOf(key));
            for (int row = 0; row < rows.size(); row++) {
                MemberVersion version = version(rows, row);
                surrogateKeys.goOnAfter(version.surrogateKey());
                byte[] member = RowCodec.write(keys, row, scratch.clear()).toByteArray();
                byte[] place = scratch.writeOrderedLong(version.from())
                        .writeOrderedLong(version.to())
                        .writeOrderedLong(version.surrogateKey())
                        .toByteArray();
                sorted.put(
                        place,
                        version.write(scratch.clear().writeSized(member).writeSigned(changedAt(version, rows, row)))
                                .toByteArray());
            }
        });
        sorted.forEach(entry -> {
            ByteReader in = new ByteReader(entry.value());
            append(in.readSized(), in.readSigned(), MemberVersion.read(in));
        });
    }

    private void append(byte[] member, long changedAt, MemberVersion version) {
        MemberStore.Member before = members.get(member);
        if (before != null) {
            if (before.latest().to() > version.from()) {
                throw new BadValueException(
                        "its versions " + before.latest().surrogateKey() + " and " + version.surrogateKey()
                                + " of one member are valid at the same time; close the earlier one where the later begins");
            }
            members.putOlder(member, before.olderVersions(), before.latest());
        }
        members.put(
                member, new MemberStore.Member(changedAt, before == null ? 0 : before.olderVersions() + 1, version));
    }

    /** A version may have begun after the time in its row, and a change between the two is not late. */
    private long changedAt(MemberVersion version, RowPack rows, int row) {
        return version.isOpen()
                ? time.map(rows::column)
                        .filter(stated -> !stated.isNull(row))
                        .map(stated -> Math.min(version.from(), stated.getLong(row)))
                        .orElse(version.from())
                : version.to();
    }

    /** The cells lie between the surrogate key and the three columns of validity. */
    private MemberVersion version(RowPack rows, int row) {
        if (rows.column(0).isNull(row)) {
            throw new BadValueException("one of its rows has no surrogate key; give it one");
        }
        byte[][] cells = new byte[rows.schema().size() - 4][];
        Arrays.setAll(
                cells,
                i -> RowCodec.write(rows.column(i + 1), row, scratch.clear()).toByteArray());
        Column start = rows.column(DimensionStep.VALID_FROM);
        Column end = rows.column(DimensionStep.VALID_TO);
        long from = start.isNull(row) ? MemberVersion.EVER : start.getLong(row);
        long to = end.isNull(row) ? Math.max(from, Times.MIN_DAY) : end.getLong(row);
        return new MemberVersion(
                rows.column(0).getLong(row),
                from,
                isOpen(rows, row) ? MemberVersion.OPEN : to,
                new VersionCells(cells));
    }
}
