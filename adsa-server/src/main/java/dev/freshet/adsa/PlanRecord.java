package dev.freshet.adsa;

import dev.freshet.engine.change.Adoption;
import dev.freshet.engine.change.Gaps;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.Definition;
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
 * pipeline = version (1 byte), its {@link Definition}, the id of the change that led to it, its gaps..., checksum
 * </pre>
 */
public final class PlanRecord {
    /** What a change of plan starts from. */
    private record Defined(String definition, String changeId, Gaps gaps) {}

    private static final Logger LOG = LoggerFactory.getLogger(PlanRecord.class);
    private static final int VERSION = 1;
    private static final int MOST_DIFFERENCES_SHOWN = 5;

    private final Path folder;
    private final Path planFile;
    private final Path pipelineFile;

    public PlanRecord(Path folder) {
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
        Plan plan = Plan.of(Definition.read(defined().definition(), edited.pipeline()));
        List<Plan.Alert> alerts = plan.alerts().stream()
                .flatMap(alert -> edited.pipeline().alerts().stream()
                        .filter(settings ->
                                settings.name().equals(alert.settings().name()))
                        .map(settings -> new Plan.Alert(settings, alert.from())))
                .toList();
        return new Plan(plan.pipeline(), plan.nodes(), plan.tables(), alerts);
    }

    public Gaps gaps() {
        return defined().gaps();
    }

    /** Empty if the plan is the folder's first. */
    public String changeId() {
        return defined().changeId();
    }

    public void requireSame(Plan plan) {
        requireSame(plan, "; move to it with \"freshet apply " + plan.pipeline().file() + "\", or undo the edit");
    }

    /** Refuses another plan than the recorded one, unless the log is still empty. */
    void bind(Plan plan, boolean logIsEmpty) {
        if (logIsEmpty) {
            write(plan, Gaps.NONE, "");
            return;
        }
        requireSame(plan);
        Defined recorded = defined();
        if (!recorded.definition().equals(Definition.of(plan.pipeline()))) {
            Adoption.tooLate(plan(plan), plan).forEach(warning -> LOG.warn("{}", warning));
            write(plan, recorded.gaps(), recorded.changeId());
        }
    }

    void write(Plan plan, Gaps gaps, String changeId) {
        ByteWriter pipeline = new ByteWriter()
                .writeByte(VERSION)
                .writeString(Definition.of(plan.pipeline()))
                .writeString(changeId);
        gaps.entries().forEach(pipeline::writeString);
        ByteWriter fingerprints = new ByteWriter().writeByte(VERSION);
        plan.fingerprints()
                .forEach((part, fingerprint) -> fingerprints.writeString(part).writeString(fingerprint));
        try {
            DurableFiles.writeChecked(pipelineFile, pipeline);
            DurableFiles.writeChecked(planFile, fingerprints);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, folder + ": " + Messages.reason(e), e);
        }
    }

    private void requireSame(Plan plan, String remedy) {
        Map<String, String> before = read(planFile, in -> {
            Map<String, String> fingerprints = new TreeMap<>();
            while (in.remaining() > 0) {
                fingerprints.put(in.readString(), in.readString());
            }
            return fingerprints;
        });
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

    private Defined defined() {
        if (!Files.exists(pipelineFile)) {
            return new Defined("", "", Gaps.NONE);
        }
        return read(pipelineFile, in -> {
            String definition = in.readString();
            String changeId = in.readString();
            Set<String> gaps = new HashSet<>();
            while (in.remaining() > 0) {
                gaps.add(in.readString());
            }
            return new Defined(definition, changeId, new Gaps(gaps));
        });
    }

    private static <T> T read(Path file, Function<ByteReader, T> content) {
        try {
            return content.apply(DurableFiles.readChecked(file, VERSION, "the record of the plan"));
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
