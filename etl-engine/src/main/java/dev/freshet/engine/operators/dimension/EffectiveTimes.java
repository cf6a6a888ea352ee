package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.operators.dimension.MemberStore.Member;
import dev.freshet.engine.step.Moment;
import java.util.OptionalLong;

/**
 * Decides when a change of a known member takes effect. That is the time which the change states, unless this would
 * make the member's history run backwards.
 *
 * <p>An effective time lies before the member's last change only where that change is dated in the future. The caller
 * then moves all of the member's later times back to it.
 *
 * <p>The first release took every stated time as it was, and rejected any that was too early. Entries that {@linkplain
 * Moment#predatesCorrections it has worked through} are replayed so, or versions and keys would not be the tables'.
 */
final class EffectiveTimes {
    private final ChangeTimes times;
    private final MemberStore members;

    EffectiveTimes(ChangeTimes times, MemberStore members) {
        this.times = times;
        this.members = members;
    }

    /** Empty for a {@linkplain ChangeTimes#isLate late} change. */
    OptionalLong ofAddition(byte[] key, Member member, long stated, int cause, Moment moment) {
        if (stated >= member.lastChange()) {
            return OptionalLong.of(stated);
        } else if (moment.predatesCorrections()) {
            return OptionalLong.empty();
        }
        // Where both times are a few hours ahead, the time zone is wrong for both, and they can still be compared.
        long horizon = stated <= times.present(moment) ? times.present(moment) : times.dayAhead(moment);
        if (member.lastChange() > horizon) {
            long credible = lastChangeUpTo(horizon, key, member);
            return OptionalLong.of(stated > credible ? stated : atSourceTime(credible, cause, moment));
        }
        boolean late = member.latest().isOpen() && times.isLate(stated, member.changedAt());
        return late ? OptionalLong.empty() : OptionalLong.of(atSourceTime(member.lastChange(), cause, moment));
    }

    /** A delete often repeats the row as it last was, so its own time counts only if it is a new one. */
    long ofDelete(byte[] key, Member member, int cause, Moment moment) {
        long stated = times.ofDelete(cause, moment).orElse(MemberVersion.EVER);
        if (stated > member.lastChange()) {
            return stated;
        } else if (moment.predatesCorrections()) {
            long earliest = times.column().isPresent() ? member.lastChange() : MemberVersion.EVER;
            return stated != MemberVersion.EVER ? stated : atSourceTime(earliest, cause, moment);
        }
        long horizon = times.dayAhead(moment);
        long credible = lastChangeUpTo(horizon, key, member);
        return stated > credible && stated <= horizon ? stated : atSourceTime(credible, cause, moment);
    }

    /** The source's clock is not the column's, and so may be behind the member's history. */
    private long atSourceTime(long earliest, int cause, Moment moment) {
        return Math.max(earliest, times.ofSource(cause, moment));
    }

    private long lastChangeUpTo(long horizon, byte[] key, Member member) {
        if (member.lastChange() <= horizon) {
            return member.lastChange();
        }
        MemberVersion version = member.latest();
        for (long older = member.olderVersions(); version.from() > horizon; version = members.older(key, --older)) {
            if (older == 0) {
                return MemberVersion.EVER;
            }
        }
        return version.to() <= horizon ? version.to() : version.from();
    }
}
