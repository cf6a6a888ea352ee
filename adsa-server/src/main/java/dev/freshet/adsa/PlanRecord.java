package dev.freshet.adsa;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The plan that a data folder's log and state were written under. Replaying them under another would give other rows
 * than the warehouse already has.
 *
 * <pre>
 * plan = version (1 byte), (part's name, its fingerprint)..., checksum
 * </pre>
 */
final class PlanRecord {
    private static final int VERSION = 1;
    private static final int MOST_DIFFERENCES_SHOWN = 5;

    private final Path folder;
    private final Path file;

    PlanRecord(Path folder) {
        this.folder = folder;
        this.file = folder.resolve("plan");
    }

    /** Binds the folder to the plan, which is allowed while its log is empty. */
    void write(Plan plan) {
        ByteWriter out = new ByteWriter().writeByte(VERSION);
        plan.fingerprints().forEach((part, fingerprint) -> out.writeString(part).writeString(fingerprint));
        try {
            DurableFiles.writeChecked(file, out);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, file + ": " + Messages.reason(e), e);
        }
    }

    void requireSame(Plan plan) {
        Map<String, String> before = read();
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
                            + "; undo the edit, or load again with a new --data-dir into an empty warehouse");
        }
    }

    private Map<String, String> read() {
        try {
            ByteReader in = DurableFiles.readChecked(file, VERSION, "the record of the plan");
            Map<String, String> fingerprints = new TreeMap<>();
            while (in.remaining() > 0) {
                fingerprints.put(in.readString(), in.readString());
            }
            return fingerprints;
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
