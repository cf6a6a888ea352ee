package dev.freshet.adsa.deploy;

import dev.freshet.adsa.ingest.IngestSecurity;
import dev.freshet.pipeline.sections.SecuritySettings;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import java.net.InetSocketAddress;

/**
 * The rule that nothing listens beyond loopback without both TLS and a token.
 *
 * @param insecure whether the user has waived the rule
 */
public record ListenPolicy(boolean insecure) {
    public static final String DEFAULT_SENDERS = "127.0.0.1:7420";
    public static final String DEFAULT_SERVICES = "127.0.0.1:7421";

    public InetSocketAddress allowed(String hostAndPort, boolean hasTls, boolean hasToken) {
        InetSocketAddress address = Addresses.parse(hostAndPort);
        if (address.isUnresolved()) {
            throw new FreshetException(Fault.USAGE, "cannot listen on " + Addresses.format(address) + ": no such host");
        } else if (!Addresses.isLoopback(address) && !(hasTls && hasToken) && !insecure) {
            String missing = hasTls ? "security.token" : hasToken ? "security.tls" : "security.tls and security.token";
            throw new FreshetException(
                    Fault.USAGE,
                    Addresses.format(address) + " is open to other machines; set " + missing
                            + " in the pipeline, or pass --insecure");
        }
        return address;
    }

    /** For a listener that the pipeline's own token opens. */
    public InetSocketAddress allowed(String hostAndPort, Deployment deployment) {
        SecuritySettings security = deployment.security();
        return allowed(
                hostAndPort, security.serverTls().isPresent(), security.token().isPresent());
    }

    /** For the senders' port, which a sender's token opens too. */
    public InetSocketAddress allowedForSenders(String hostAndPort, Deployment deployment) {
        IngestSecurity security = deployment.ingestSecurity();
        return allowed(hostAndPort, security.tls() != null, !security.tokens().isEmpty());
    }
}
