package dev.freshet.warehouse.load;

import dev.freshet.records.spec.GroupSpec;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.protocol.ClaimRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one loader writes, and how long it keeps trying.
 *
 * @param logEnd the log's last position as the group is claimed; a warehouse that has more refuses the claim
 * @param tables the group's tables
 * @param scratch a folder for the parts of commits that outgrow memory
 * @param memoryBytes roughly the most that the loader holds
 * @param patience how long an outage may last before it is fatal; null to retry for ever
 */
public record LoadSettings(
        String pipeline,
        String logId,
        long logEnd,
        GroupSpec group,
        List<TableSpec> tables,
        Path scratch,
        long memoryBytes,
        @Nullable Duration patience,
        boolean haltsAreFatal) {
    private static final long DEFAULT_MEMORY_BYTES = 64 << 20;

    public LoadSettings {
        tables = List.copyOf(tables);
    }

    /** For a service: it waits out every outage and halt. */
    public static LoadSettings of(
            String pipeline, String logId, GroupSpec group, List<TableSpec> tables, Path scratch) {
        return new LoadSettings(
                pipeline, logId, Long.MAX_VALUE, group, tables, scratch, DEFAULT_MEMORY_BYTES, null, false);
    }

    /** For a command that somebody waits for: it fails at a halt, and after an outage of this length. */
    public LoadSettings givingUpAfter(Duration outage) {
        return new LoadSettings(pipeline, logId, logEnd, group, tables, scratch, memoryBytes, outage, true);
    }

    public LoadSettings withMemory(long bytes) {
        return new LoadSettings(pipeline, logId, logEnd, group, tables, scratch, bytes, patience, haltsAreFatal);
    }

    public LoadSettings withLogEnd(long position) {
        return new LoadSettings(
                pipeline, logId, position, group, tables, scratch, memoryBytes, patience, haltsAreFatal);
    }

    public ClaimRequest claimRequest() {
        return ClaimRequest.of(pipeline, group.name(), logId, logEnd, tables);
    }

    /** Held twice over: by the backlog, and by what was last taken from it. */
    long backlogBytes() {
        return memoryBytes * 3 / 8;
    }

    /** For the parts of commits under way. The rest is encoded and spills. */
    int partBytes() {
        return (int) Math.min(Integer.MAX_VALUE, memoryBytes / 4);
    }
}
