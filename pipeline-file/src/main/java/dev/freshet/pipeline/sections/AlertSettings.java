package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.net.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashMap;
import java.util.Map;

/** An entry of {@code alerts}. Its secrets are read when asked for, so a machine that only sends needs none of them. */
public final class AlertSettings {
    /** What happens while the alerts that wait take up {@code max_size}. */
    public enum WhenFull {
        /** Senders are held back, and no alert is lost. */
        HOLD,
        /** Loading goes on, and new alerts are lost. */
        DROP
    }

    static final Form FORM = Form.keys()
            .required("from", Form.text(), "The source or step whose new rows are posted.")
            .required("webhook", Form.text(), "The http or https URL that gets each row as JSON.")
            .optional("headers", Form.named(Form.text()), "Sent with each request, such as Authorization.")
            .optional("max_size", Form.size(), "The disk space for alerts that wait.")
            .optional(
                    "when_full",
                    Form.choice(WhenFull.class),
                    "Whether a full outbox holds senders back or drops alerts.")
            .holdingSecrets();

    private static final String OWN_HEADERS =
            "(?i)connection|content-length|content-type|expect|host|idempotency-key|transfer-encoding|upgrade";

    private final String name;
    private final Setting section;
    private final long maxBytes;
    private final WhenFull whenFull;

    AlertSettings(Setting.Entry entry) {
        name = NamingRules.identifier(entry.key());
        section = entry.value();
        maxBytes = section.find("max_size").map(size -> size.size(64 << 10)).orElse(1L << 30);
        whenFull = section.find("when_full")
                .map(choice -> choice.choice(WhenFull.class))
                .orElse(WhenFull.HOLD);
    }

    public String name() {
        return name;
    }

    public Setting from() {
        return section.get("from");
    }

    public long maxBytes() {
        return maxBytes;
    }

    public WhenFull whenFull() {
        return whenFull;
    }

    /** A webhook's path is often all that guards it. */
    public Secret webhook() {
        Setting setting = section.get("webhook");
        String remedy = "write the webhook as http://HOST/PATH or https://HOST/PATH";
        try {
            URI url = new URI(setting.text());
            if (!String.valueOf(url.getScheme()).matches("https?") || url.getHost() == null || url.getPort() > 65_535) {
                throw setting.error(remedy);
            } else if (url.getUserInfo() != null) {
                throw setting.error("a webhook's URL takes no password; send it as headers: {Authorization: ...}");
            }
            return new Secret(url.toString());
        } catch (URISyntaxException e) {
            throw setting.error(remedy);
        }
    }

    public Map<String, Secret> headers() {
        Map<String, Secret> headers = new LinkedHashMap<>();
        for (Setting.Entry header : section.section("headers").entries()) {
            if (!header.name().matches("[\\w-]+") || header.name().matches(OWN_HEADERS)) {
                throw header.key().error("an alert cannot send a header of this name");
            } else if (!header.value().text().matches("[ -~]*")) {
                throw header.value().error("a header's value must be one line of ASCII");
            }
            headers.put(header.name(), new Secret(header.value().text()));
        }
        return headers;
    }
}
