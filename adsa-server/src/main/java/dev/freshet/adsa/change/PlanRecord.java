package dev.freshet.adsa.change;

import dev.freshet.engine.change.safety.HistoryGaps;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.logical.LogicalPlan;
import dev.freshet.engine.plan.Plan;
import dev.freshet.engine.upgrade.CorrectedDefaults;
import dev.freshet.engine.upgrade.FirstReleaseMigration;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The plan that a data folder's log and state were written under. Replaying them under another would give other rows
 * than the warehouse already has.
 *
 * <pre>
 * plan = version (1 byte), the {@linkplain LogicalPlan#text logical plan}, the id of the change that led to it,
 *        the upgrade position (8), count, (part's name, its fingerprint)..., its gaps..., checksum
 * </pre>
 *
 * <p>The first release kept two files, which are replaced at the first start:
 *
 * <pre>
 * plan     = 1 (1 byte), (part's name, its hash)..., checksum
 * pipeline = 1 (1 byte), YAML, the id of the change that led to it, its gaps..., checksum
 * </pre>
 */
public final class PlanRecord {
    /**
     * The file's content.
     *
     * @param definition the logical plan, or the first release's YAML
     * @param upgradePosition the last whose results the first release kept under this plan, or {@link #NOT_UPGRADED};
     *     empty while the record is still that release's own
     */
    private record Recorded(
            String definition,
            Map<String, String> fingerprints,
            String changeId,
            OptionalLong upgradePosition,
            HistoryGaps gaps) {
        boolean isFirstReleases() {
            return upgradePosition.isEmpty();
        }

        boolean comesFromFirstRelease() {
            return isFirstReleases() || upgradePosition.getAsLong() != NOT_UPGRADED;
        }

        LogicalPlan logical(Path file) {
            return isFirstReleases()
                    ? FirstReleaseMigration.recordedPlan(file, definition).logical()
                    : LogicalPlan.parse(file, definition);
        }

        Map<String, String> currentFingerprints(Path file) {
            return isFirstReleases()
                    ? FirstReleaseMigration.fingerprints(
                            fingerprints, FirstReleaseMigration.recordedPlan(file, definition))
                    : fingerprints;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(PlanRecord.class);
    private static final String FORMAT = "the record of the plan";
    private static final int VERSION = 2;
    private static final long NOT_UPGRADED = -1;
    private static final int MOST_DIFFERENCES_SHOWN = 5;

    private final Path folder;
    private final String commandOptions;
    private final Path planFile;
    private final Path firstReleaseFile;

    public PlanRecord(Path folder) {
        this(folder, "");
    }

    /** {@code commandOptions} are added to each command that a refusal names. */
    public PlanRecord(Path folder, String commandOptions) {
        this.commandOptions = commandOptions;
        this.folder = folder;
        this.planFile = folder.resolve("plan");
        this.firstReleaseFile = folder.resolve("pipeline");
    }

    public boolean exists() {
        return Files.exists(planFile);
    }

    /** The recorded plan, in the surroundings of the edited one. It keeps only those alerts that this still has. */
    public Plan plan(Plan edited) {
        return Plan.restored(recorded().logical(edited.pipeline().file()), edited.pipeline());
    }

    /** The pipeline's plan, laid out to fit the state that this folder may hold. */
    public Plan planOf(Pipeline pipeline) {
        LogicalPlan recorded;
        try {
            recorded = recorded().logical(pipeline.file());
        } catch (FreshetException missingOrUnreadable) {
            // A start reports an unreadable record. Commands that only look at the warehouse need none.
            return Plan.of(pipeline);
        }
        return Plan.following(recorded, pipeline);
    }

    /** Present while the folder holds what the first release made of this plan, and today's defaults would differ. */
    public Optional<CorrectedDefaults> corrections(Plan plan) {
        Recorded recorded = recorded();
        if (!recorded.comesFromFirstRelease()) {
            return Optional.empty();
        }
        Map<String, String> stored =
                recorded.currentFingerprints(plan.pipeline().file());
        return stored.equals(plan.fingerprints()) ? Optional.empty() : CorrectedDefaults.explaining(stored, plan);
    }

    public HistoryGaps gaps() {
        return exists() ? recorded().gaps() : HistoryGaps.NONE;
    }

    /** Empty if the plan is the folder's first. */
    public String changeId() {
        return exists() ? recorded().changeId() : "";
    }

    public void requireSame(Plan plan) {
        CorrectedDefaults corrections = corrections(plan).orElse(null);
        if (corrections != null && corrections.wouldDrift()) {
            throw new FreshetException(
                    Fault.USAGE,
                    plan.pipeline().file() + ": an earlier Freshet wrote " + folder
                            + ", and what it stored would drift under today's rules: " + advice(corrections));
        } else if (corrections != null) {
            return;
        }
        Map<String, String> before =
                new TreeMap<>(recorded().currentFingerprints(plan.pipeline().file()));
        List<String> differences = new ArrayList<>();
        plan.fingerprints().forEach((part, fingerprint) -> {
            String old = before.remove(part);
            if (!fingerprint.equals(old)) {
                differences.add(part + (old == null ? " is new" : " has changed"));
            }
        });
        before.keySet().forEach(part -> differences.add(part + " is gone"));
        if (!differences.isEmpty()) {
            String shown =
                    String.join(", ", differences.subList(0, Math.min(differences.size(), MOST_DIFFERENCES_SHOWN)));
            throw new FreshetException(
                    Fault.USAGE,
                    plan.pipeline().file() + " is not the pipeline that wrote " + folder + ": " + shown
                            + "; move to it with "
                            + quoted("freshet apply "
                                    + Messages.shellWord(plan.pipeline().file().toString())) + ", or undo the edit");
        }
    }

    /** Refuses another plan than the recorded one, unless the log is still empty. */
    public void bind(Plan plan, long lastPosition) {
        if (lastPosition == 0) {
            write(plan, HistoryGaps.NONE, "");
            return;
        }
        requireSame(plan);
        Optional<CorrectedDefaults> harmless = corrections(plan);
        harmless.ifPresent(corrections ->
                LOG.warn("the rows that an earlier Freshet loaded keep their former results: {}", advice(corrections)));
        // The former plan stays on record until those rows are mended, so that a rebuild knows what they are.
        Plan standing = harmless.map(CorrectedDefaults::former).orElse(plan);
        Recorded recorded = recorded();
        if (recorded.isFirstReleases()
                || !recorded.definition().equals(standing.logical().text())) {
            PlanChange.lateAdoptions(plan(plan), plan).forEach(warning -> LOG.warn("{}", warning));
            write(
                    standing,
                    recorded.gaps(),
                    recorded.changeId(),
                    recorded.upgradePosition().orElse(lastPosition));
        }
    }

    /**
     * The position through which entries {@linkplain dev.freshet.engine.step.Moment#predatesCorrections predate the
     * corrections}. It is asked for after {@link #bind} and before anything is loaded.
     *
     * @param furthestKept the last position of which any group or checkpoint has the results. Whatever the first release
     *     only staged after that follows today's rules
     */
    public long settleUpgradePosition(long furthestKept) {
        Recorded recorded = recorded();
        long position = recorded.upgradePosition().orElseThrow();
        if (furthestKept < position) {
            write(recorded.definition(), recorded.fingerprints(), recorded.gaps(), recorded.changeId(), furthestKept);
        }
        return Math.min(position, furthestKept);
    }

    /** For a plan that starts at the log's end, and so replays no entry of the first release's. */
    public void write(Plan plan, HistoryGaps gaps, String changeId) {
        write(plan, gaps, changeId, NOT_UPGRADED);
    }

    private void write(Plan plan, HistoryGaps gaps, String changeId, long upgradePosition) {
        write(plan.logical().text(), plan.fingerprints(), gaps, changeId, upgradePosition);
    }

    private void write(
            String definition, Map<String, String> parts, HistoryGaps gaps, String changeId, long upgradePosition) {
        ByteWriter out = new ByteWriter()
                .writeByte(VERSION)
                .writeString(definition)
                .writeString(changeId)
                .writeLong(upgradePosition)
                .writeUnsigned(parts.size());
        parts.forEach((part, fingerprint) -> out.writeString(part).writeString(fingerprint));
        gaps.entries().forEach(out::writeString);
        try {
            DurableFiles.writeChecked(planFile, out);
            Files.deleteIfExists(firstReleaseFile);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, folder + ": " + Messages.reason(e), e);
        }
    }

    private String advice(CorrectedDefaults corrections) {
        List<String> ways = new ArrayList<>();
        for (String command : PlanChange.commands(corrections.former(), corrections.current(), gaps())) {
            ways.add("run " + quoted(command)
                    + (command.contains("=FILE") ? " with all of the source's rows" : "")
                    + (command.endsWith("--from-now") ? " to leave the rows so far as they are" : ""));
        }
        ways.add("keep the former results by writing " + corrections.formerSettings());
        return corrections.description() + "; " + String.join(", or ", ways);
    }

    private String quoted(String command) {
        return '"' + command + commandOptions + '"';
    }

    private Recorded recorded() {
        return read(planFile, in -> {
            if (in.readVersion(VERSION, FORMAT) == 1) {
                return firstReleases(readFingerprints(in, Integer.MAX_VALUE));
            }
            String definition = in.readString();
            String changeId = in.readString();
            OptionalLong upgradePosition = OptionalLong.of(in.readLong());
            Map<String, String> fingerprints = readFingerprints(in, in.readCount(in.remaining(), "parts of a plan"));
            return new Recorded(definition, fingerprints, changeId, upgradePosition, readGaps(in));
        });
    }

    private Recorded firstReleases(Map<String, String> hashes) {
        return read(firstReleaseFile, in -> {
            in.readVersion(1, FORMAT);
            return new Recorded(in.readString(), hashes, in.readString(), OptionalLong.empty(), readGaps(in));
        });
    }

    private static Map<String, String> readFingerprints(ByteReader in, int most) {
        Map<String, String> fingerprints = new TreeMap<>();
        while (fingerprints.size() < most && in.remaining() > 0) {
            fingerprints.put(in.readString(), in.readString());
        }
        return fingerprints;
    }

    private static HistoryGaps readGaps(ByteReader in) {
        Set<String> gaps = new HashSet<>();
        while (in.remaining() > 0) {
            gaps.add(in.readString());
        }
        return new HistoryGaps(gaps);
    }

    private static <T> T read(Path file, Function<ByteReader, T> content) {
        try {
            return content.apply(DurableFiles.readChecked(file, FORMAT));
        } catch (DamagedBytesException e) {
            throw new FreshetException(Fault.INTEGRITY, file + ": " + e.getMessage(), e);
        } catch (IOException e) {
            throw new FreshetException(
                    Fault.INTEGRITY,
                    file + ": " + Messages.reason(e) + "; restore it from a copy of the data folder",
                    e);
        }
    }
}
