package dev.freshet.cli.options;

import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Addresses;
import java.net.InetSocketAddress;
import picocli.CommandLine.Option;

/** The rule that nothing listens beyond loopback without both TLS and a token, unless the user insists. */
public final class ExposureOption {
    @Option(
            names = "--insecure",
            description = "Allows listening beyond loopback without TLS and a token. With no security.token,"
                    + " \"warehouse\" then serves whoever reaches its port.")
    private boolean insecure;

    public boolean isInsecure() {
        return insecure;
    }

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
        var security = deployment.pipeline().security();
        return allowed(
                hostAndPort, security.serverTls().isPresent(), security.token().isPresent());
    }
}
