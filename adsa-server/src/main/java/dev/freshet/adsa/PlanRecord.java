package dev.freshet.adsa;

import dev.freshet.engine.change.Adoption;
import dev.freshet.engine.change.Gaps;
import dev.freshet.engine.change.PlanChange;
import dev.freshet.engine.plan.Corrections;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.Definition;
import dev.freshet.pipeline.FormerDefault;
import dev.freshet.pipeline.Pipeline;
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
 * plan     = version (1 byte), (part's name, its fingerprint)..., checksum
 * pipeline = version (1 byte), its {@link Definition}, the id of the change that led to it, the upgrade position (8),
 *            its gaps..., checksum
 * </pre>
 *
 * <p>Version 1 of {@code pipeline} is the first release's. It has no upgrade position, and its definition relies on the
 * {@linkplain FormerDefault former defaults}.
 */
public final class PlanRecord {
    /**
     * What a change of plan starts from.
     *
     * @param upgradePosition the last whose results the first release kept under this plan, or {@link
     *     #NOT_UPGRADED}; empty while the record is still that release's own
     */
    private record Defined(String definition, String changeId, OptionalLong upgradePosition, Gaps gaps) {
        boolean isFirstReleases() {
            return upgradePosition.isEmpty();
        }

        boolean comesFromFirstRelease() {
            return isFirstReleases() || upgradePosition.getAsLong() != NOT_UPGRADED;
        }
    }

    private static final Logger LOG = LoggerFactory.getLogger(PlanRecord.class);
    private static final String FORMAT = "the record of the plan";
    private static final int PLAN_VERSION = 1;
    private static final int PIPELINE_VERSION = 2;
    private static final long NOT_UPGRADED = -1;
    private static final int MOST_DIFFERENCES_SHOWN = 5;

    private final Path folder;
    private final String commandOptions;
    private final Path planFile;
    private final Path pipelineFile;

    public PlanRecord(Path folder) {
        this(folder, "");
    }

    /** {@code commandOptions} are added to each command that a refusal names. */
    public PlanRecord(Path folder, String commandOptions) {
        this.commandOptions = commandOptions;
        this.folder = folder;
        this.planFile = folder.resolve("plan");
        this.pipelineFile = folder.resolve("pipeline");
    }

    public boolean exists() {
        return Files.exists(planFile);
    }

    /** The recorded plan, in the surroundings of the edited one. It keeps only those alerts that this still has. */
    public Plan plan(Plan edited) {
        if (!Files.exists(pipelineFile)) {
            requireSame(
                    edited,
                    "; undo the edit, and start once, so that \"freshet apply\" has the pipeline to start from");
            return edited;
        }
        Defined recorded = defined();
        Pipeline pipeline = Definition.read(recorded.definition(), edited.pipeline());
        Plan plan = Plan.of(recorded.isFirstReleases() ? FormerDefault.spellOutAll(pipeline) : pipeline);
        List<Plan.Alert> alerts = plan.alerts().stream()
                .flatMap(alert -> edited.pipeline().alerts().stream()
                        .filter(settings ->
                                settings.name().equals(alert.settings().name()))
                        .map(settings -> new Plan.Alert(settings, alert.from())))
                .toList();
        return new Plan(plan.pipeline(), plan.nodes(), plan.tables(), alerts);
    }

    /** The pipeline with its steps' keys {@linkplain Definition#orderLike in the recorded order}. */
    public Pipeline inRecordedOrder(Pipeline edited) {
        String definition;
        try {
            definition = defined().definition();
        } catch (FreshetException unreadable) {
            // A start reports that. Commands that only look at the warehouse need no record.
            return edited;
        }
        return definition.isEmpty() ? edited : Definition.orderLike(definition, edited, Plan.stepForms());
    }

    /** Present while the folder holds what the first release made of this plan, and today's defaults would differ. */
    public Optional<Corrections> corrections(Plan plan) {
        Map<String, String> stored = fingerprints();
        return stored.equals(plan.fingerprints()) || !defined().comesFromFirstRelease()
                ? Optional.empty()
                : Corrections.explaining(stored, plan);
    }

    public Gaps gaps() {
        return defined().gaps();
    }

    /** Empty if the plan is the folder's first. */
    public String changeId() {
        return defined().changeId();
    }

    public void requireSame(Plan plan) {
        String apply =
                "freshet apply " + Messages.shellWord(plan.pipeline().file().toString());
        requireSame(plan, "; move to it with " + quoted(apply) + ", or undo the edit");
    }

    /** Refuses another plan than the recorded one, unless the log is still empty. */
    void bind(Plan plan, long lastPosition) {
        if (lastPosition == 0) {
            write(plan, Gaps.NONE, "");
            return;
        }
        requireSame(plan);
        Optional<Corrections> harmless = corrections(plan);
        harmless.ifPresent(corrections ->
                LOG.warn("the rows that an earlier Freshet loaded keep their former results: {}", advice(corrections)));
        // The former plan stays on record until those rows are mended, so that a rebuild knows what they are.
        Plan standing = harmless.map(Corrections::former).orElse(plan);
        Defined recorded = defined();
        if (recorded.isFirstReleases() || !recorded.definition().equals(Definition.of(standing.pipeline()))) {
            Adoption.tooLate(plan(plan), plan).forEach(warning -> LOG.warn("{}", warning));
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
    long settleUpgradePosition(long furthestKept) {
        Defined recorded = defined();
        long position = recorded.upgradePosition().orElseThrow();
        if (furthestKept < position) {
            write(recorded.definition(), fingerprints(), recorded.gaps(), recorded.changeId(), furthestKept);
        }
        return Math.min(position, furthestKept);
    }

    /** For a plan that starts at the log's end, and so replays no entry of the first release's. */
    public void write(Plan plan, Gaps gaps, String changeId) {
        write(plan, gaps, changeId, NOT_UPGRADED);
    }

    private void write(Plan plan, Gaps gaps, String changeId, long upgradePosition) {
        write(Definition.of(plan.pipeline()), plan.fingerprints(), gaps, changeId, upgradePosition);
    }

    private void write(String definition, Map<String, String> parts, Gaps gaps, String changeId, long upgradePosition) {
        ByteWriter pipeline = new ByteWriter()
                .writeByte(PIPELINE_VERSION)
                .writeString(definition)
                .writeString(changeId)
                .writeLong(upgradePosition);
        gaps.entries().forEach(pipeline::writeString);
        ByteWriter fingerprints = new ByteWriter().writeByte(PLAN_VERSION);
        parts.forEach((part, fingerprint) -> fingerprints.writeString(part).writeString(fingerprint));
        try {
            DurableFiles.writeChecked(pipelineFile, pipeline);
            DurableFiles.writeChecked(planFile, fingerprints);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, folder + ": " + Messages.reason(e), e);
        }
    }

    private void requireSame(Plan plan, String remedy) {
        Corrections corrections = corrections(plan).orElse(null);
        if (corrections != null && corrections.wouldDrift()) {
            throw new FreshetException(
                    Fault.USAGE,
                    plan.pipeline().file() + ": an earlier Freshet wrote " + folder
                            + ", and what it stored would drift under today's rules: " + advice(corrections));
        } else if (corrections != null) {
            return;
        }
        Map<String, String> before = fingerprints();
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
                    plan.pipeline().file() + " is not the pipeline that wrote " + folder + ": " + shown + remedy);
        }
    }

    private Map<String, String> fingerprints() {
        return read(planFile, in -> {
            in.readVersion(PLAN_VERSION, FORMAT);
            Map<String, String> fingerprints = new TreeMap<>();
            while (in.remaining() > 0) {
                fingerprints.put(in.readString(), in.readString());
            }
            return fingerprints;
        });
    }

    private String advice(Corrections corrections) {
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

    private Defined defined() {
        if (!Files.exists(pipelineFile)) {
            return new Defined("", "", OptionalLong.empty(), Gaps.NONE);
        }
        return read(pipelineFile, in -> {
            int version = in.readVersion(PIPELINE_VERSION, FORMAT);
            String definition = in.readString();
            String changeId = in.readString();
            OptionalLong upgradePosition = version == 1 ? OptionalLong.empty() : OptionalLong.of(in.readLong());
            Set<String> gaps = new HashSet<>();
            while (in.remaining() > 0) {
                gaps.add(in.readString());
            }
            return new Defined(definition, changeId, upgradePosition, new Gaps(gaps));
        });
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
