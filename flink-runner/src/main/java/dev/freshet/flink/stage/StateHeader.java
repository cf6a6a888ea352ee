package dev.freshet.flink.stage;

import static java.util.stream.Collectors.joining;

import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.upgrade.CorrectedDefaults;
import dev.freshet.engine.upgrade.FirstReleaseMigration;
import dev.freshet.engine.upgrade.FormerDefault;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What the reader's and the committer's saved state start with, so that neither goes on under another plan.
 *
 * <pre>
 * stamp = version (1), position (unsigned), count, then for each part of the plan: name (text), fingerprint (text)
 * </pre>
 *
 * <p>Version 1 has the first release's hashes in place of fingerprints.
 */
public final class StateHeader {
    private static final int VERSION = 2;
    private static final int MOST_DIFFERENCES_SHOWN = 5;

    private StateHeader() {}

    public static ByteWriter write(Plan plan, long position) {
        Map<String, String> parts = plan.fingerprints();
        ByteWriter out =
                new ByteWriter().writeByte(VERSION).writeUnsigned(position).writeUnsigned(parts.size());
        parts.forEach((part, fingerprint) -> out.writeString(part).writeString(fingerprint));
        return out;
    }

    /** Returns the position. Until something has been read, any plan will do. */
    public static long read(Plan plan, ByteReader in) {
        int version = in.readVersion(VERSION, "the job's state");
        long position = in.readUnsigned();
        Map<String, String> stored = new HashMap<>();
        for (int left = in.readCount(in.remaining(), "parts of a plan"); left > 0; left--) {
            stored.put(in.readString(), in.readString());
        }
        Map<String, String> saved = version == 1
                ? FirstReleaseMigration.fingerprints(stored, plan.with(FormerDefault.spellOutAll(plan.logical())))
                : stored;
        Map<String, String> current = plan.fingerprints();
        String differences = Stream.concat(current.keySet().stream(), saved.keySet().stream())
                .distinct()
                .filter(part -> !Objects.equals(current.get(part), saved.get(part)))
                .limit(MOST_DIFFERENCES_SHOWN)
                .collect(joining(", "));
        if (position == 0 || differences.isEmpty()) {
            return position;
        }
        CorrectedDefaults corrections = CorrectedDefaults.explaining(saved, plan)
                .orElseThrow(() -> new FreshetException(
                        Fault.USAGE,
                        plan.pipeline().file() + " is not the pipeline that wrote the job's state: they differ in "
                                + differences
                                + "; undo the edit, or load again with no state into an empty warehouse"));
        if (corrections.wouldDrift()) {
            throw new FreshetException(
                    Fault.USAGE,
                    plan.pipeline().file() + ": the job's state was written under former defaults, and would drift"
                            + " under today's: " + corrections.description()
                            + "; a job cannot rebuild, so load again with no state into an empty warehouse,"
                            + " or keep the former results by writing " + corrections.formerSettings());
        }
        return position;
    }
}
