package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.state.State;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A dimension's stored versions. Most changes touch only a member's latest, so that takes one read.
 *
 * <pre>
 * members   key                    → time of the latest change (signed), older versions (unsigned), version
 * older     key, number (unsigned) → version
 * version = surrogate key (unsigned), from (signed), to (signed), count (unsigned), cells (each sized)
 * </pre>
 */
final class MemberStore {
    /**
     * Its older versions are numbered from 0.
     *
     * @param changedAt the time that its last change stated, which may have taken effect later than that
     */
    record Member(long changedAt, long olderVersions, MemberVersion latest) {
        long lastChange() {
            return Math.max(changedAt, latest.isOpen() ? latest.from() : latest.to());
        }
    }

    private final State members;
    private final State older;
    private final ByteWriter scratch = new ByteWriter();

    MemberStore(OperatorContext context) {
        this.members = context.state("members");
        this.older = context.state("older");
    }

    @Nullable
    Member get(byte[] key) {
        byte[] stored = members.get(key);
        return stored == null ? null : read(stored);
    }

    void put(byte[] key, Member member) {
        scratch.clear().writeSigned(member.changedAt()).writeUnsigned(member.olderVersions());
        members.put(key, member.latest().write(scratch).toByteArray());
    }

    MemberVersion older(byte[] key, long number) {
        return MemberVersion.read(new ByteReader(Objects.requireNonNull(older.get(olderKey(key, number)))));
    }

    /** How many of the member's older versions have ended by this time. */
    long endedBy(long time, byte[] key, Member member) {
        long count = member.olderVersions();
        while (count > 0
                && member.latest().from() > time
                && older(key, count - 1).to() > time) {
            count--;
        }
        return count;
    }

    void putOlder(byte[] key, long number, MemberVersion version) {
        older.put(olderKey(key, number), version.write(scratch.clear()).toByteArray());
    }

    void forEachVersion(Consumer<MemberVersion> action) {
        older.forEach(entry -> action.accept(MemberVersion.read(new ByteReader(entry.value()))));
        members.forEach(entry -> action.accept(read(entry.value()).latest()));
    }

    void replaceVersions(UnaryOperator<MemberVersion> change) {
        older.replaceAll(stored -> change.apply(MemberVersion.read(new ByteReader(stored)))
                .write(scratch.clear())
                .toByteArray());
        members.forEach(entry -> {
            Member member = read(entry.value());
            put(entry.key(), new Member(member.changedAt(), member.olderVersions(), change.apply(member.latest())));
        });
    }

    private static Member read(byte[] stored) {
        ByteReader in = new ByteReader(stored);
        return new Member(in.readSigned(), in.readUnsigned(), MemberVersion.read(in));
    }

    private byte[] olderKey(byte[] key, long number) {
        return scratch.clear().write(key).writeUnsigned(number).toByteArray();
    }
}
