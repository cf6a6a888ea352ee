package dev.freshet.adsa.runtime;

import dev.freshet.adsa.ingest.IngestSecurity;
import java.net.InetSocketAddress;
import java.nio.file.Path;

/**
 * How a staging area runs, beyond what its pipeline says.
 *
 * @param folder holds the log, the state and scratch files
 * @param listen where senders connect; port 0 picks a free one
 * @param commandOptions lead a command that a refusal names to this folder and warehouse
 */
public record RuntimeSettings(
        Path folder, InetSocketAddress listen, IngestSecurity security, Mode mode, String commandOptions) {
    /** Whether somebody is waiting for it to finish. */
    public enum Mode {
        /** It waits out outages and halts, paces its groups, and logs clock ticks for steps that time paces. */
        SERVICE,
        /** It commits at once, fails at a halt or a long outage, and logs no clock ticks. */
        ONE_LOAD
    }

    public RuntimeSettings(Path folder, InetSocketAddress listen, IngestSecurity security, Mode mode) {
        this(folder, listen, security, mode, "");
    }
}
