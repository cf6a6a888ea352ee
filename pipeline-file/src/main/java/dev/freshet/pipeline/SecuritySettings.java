package dev.freshet.pipeline;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.records.net.Secret;
import dev.freshet.records.net.Tls;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLContext;

/** The {@code security} section. Values are read when asked for, so a machine needs only the secrets that it uses. */
public final class SecuritySettings {
    /** A token for senders, and the sources that it may write. */
    public record Sender(String name, Secret token, Set<String> sources) {}

    private static final int SHORTEST_TOKEN = 16;

    private final Setting section;
    private final Setting tls;

    SecuritySettings(Setting section, List<SourceSettings> sources) {
        this.section = section.withKeysBesideSecrets("tls", "token", "senders");
        this.tls = section.section("tls").withKeys("certificate", "key", "trust");
        List<String> known =
                sources.stream().map(source -> source.spec().name()).toList();
        for (Setting.Entry sender : section.section("senders").entries()) {
            for (Setting source : sender.value()
                    .withKeysBesideSecrets("token", "sources")
                    .get("sources")
                    .items()) {
                if (!known.contains(source.text())) {
                    throw source.error("no source " + quote(source.text()) + suggestion(source.text(), known));
                }
            }
        }
    }

    public Optional<SSLContext> serverTls() {
        return section.find("tls")
                .map(present ->
                        Tls.server(tls.get("certificate").path(), tls.get("key").path()));
    }

    /** Trusts what {@code trust} names, or else the server's own certificate. */
    public Optional<SSLContext> clientTls() {
        return section.find("tls")
                .map(present -> Tls.client(tls.find("trust")
                        .orElseGet(() -> tls.get("certificate"))
                        .path()));
    }

    /** Trusts the server's own certificate alone, under any name: for the commands that run on its machine. */
    public Optional<SSLContext> pinnedTls() {
        return section.find("tls")
                .map(present -> Tls.pinnedTo(tls.get("certificate").path()));
    }

    /** The token that opens the table services and HTTP, and may write every source. */
    public Optional<Secret> token() {
        return section.find("token").map(SecuritySettings::token);
    }

    public List<Sender> senders() {
        return section.section("senders").entries().stream()
                .map(sender -> new Sender(
                        sender.name(),
                        token(sender.value().get("token")),
                        Set.copyOf(sender.value().get("sources").items().stream()
                                .map(Setting::text)
                                .toList())))
                .toList();
    }

    private static Secret token(Setting token) {
        if (!token.text().matches("[!-~]{" + SHORTEST_TOKEN + ",1000}")) {
            throw token.error("a token has at least " + SHORTEST_TOKEN
                    + " ASCII characters and no spaces; make one with: openssl rand -hex 24");
        }
        return new Secret(token.text());
    }
}
