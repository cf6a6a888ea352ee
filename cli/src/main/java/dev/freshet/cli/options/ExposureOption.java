package dev.freshet.cli.options;

import dev.freshet.adsa.deploy.ListenPolicy;
import picocli.CommandLine.Option;

/** The option that waives the {@link ListenPolicy}. */
public final class ExposureOption {
    @Option(
            names = "--insecure",
            description = "Allows listening beyond loopback without TLS and a token. With no security.token,"
                    + " \"warehouse\" then serves whoever reaches its port.")
    private boolean insecure;

    public ListenPolicy policy() {
        return new ListenPolicy(insecure);
    }
}
