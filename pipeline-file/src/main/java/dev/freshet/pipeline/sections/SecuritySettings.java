package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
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

    private static final Form TLS = Form.keys()
            .optional("certificate", Form.text(), "A PEM file with the certificate, then any that vouch for it.")
            .optional("key", Form.text(), "A PEM file with the unencrypted PKCS #8 key.")
            .optional(
                    "trust",
                    Form.text(),
                    "A PEM file with the certificates that clients trust; by default the certificate.");

    private static final Form SENDER = Form.keys()
            .optional("token", Form.text(), "The sender's token.")
            .required("sources", Form.names(), "The sources that it may write.")
            .holdingSecrets();

    static final Form FORM = Form.keys()
            .optional("tls", TLS, "Encrypts every connection.")
            .optional("token", Form.text(), "Opens the table services and HTTP, and may write every source.")
            .optional("senders", Form.named(SENDER), "A token for each sender.")
            .holdingSecrets();

    private final Setting section;
    private final Setting tls;

    SecuritySettings(Setting section, List<SourceSettings> sources) {
        this.section = section;
        this.tls = section.section("tls");
        List<String> known =
                sources.stream().map(source -> source.spec().name()).toList();
        for (Setting.Entry sender : section.section("senders").entries()) {
            for (Setting source : sender.value().get("sources").items()) {

                if (!known.contains(source.text())) {
                    throw source.error("no source " + quote(source.text()) + suggestion(source.text(), known));
                }
            }
        }
    }

    /** Senders' tokens name sources, which another plan may lack. */
    SecuritySettings withoutSenders() {
        return new SecuritySettings(section.without("senders"), List.of());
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
