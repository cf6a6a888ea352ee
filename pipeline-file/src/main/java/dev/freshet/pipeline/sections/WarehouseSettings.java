package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.net.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;

/** The {@code warehouse} section. Values are read when asked for, so a machine that only sends needs no password. */
public final class WarehouseSettings {
    static final Form FORM = Form.keys()
            .optional("url", Form.text(), "A JDBC URL; with none, the embedded DuckDB is used.")
            .optional("user", Form.text(), "The user, if the URL has none.")
            .optional("password", Form.text(), "The password, if the URL has none.")
            .optional("connections", Form.integer(), "The size of the connection pool.")
            .optional("services", Form.text(), "The address of freshet warehouse, where the table services run apart.")
            .holdingSecrets();

    private static final int DEFAULT_CONNECTIONS = 4;

    private final Setting section;

    WarehouseSettings(Setting section) {
        this.section = section;
    }

    /** The JDBC URL; none means the embedded DuckDB. */
    public Optional<Secret> url() {
        return section.find("url").map(url -> new Secret(url.text()));
    }

    public Optional<String> user() {
        return section.find("user").map(Setting::text);
    }

    public Optional<Secret> password() {
        return section.find("password").map(password -> new Secret(password.text()));
    }

    public int connections() {
        return section.find("connections").map(count -> count.integer(1, 1_000)).orElse(DEFAULT_CONNECTIONS);
    }

    /** Where {@code freshet warehouse} runs the table services; none means within the staging area's process. */
    public Optional<URI> services() {
        return section.find("services").map(WarehouseSettings::httpUrl);
    }

    private static URI httpUrl(Setting setting) {
        String remedy = "write the table services' address as http://HOST:PORT or https://HOST:PORT";
        try {
            URI url = new URI(setting.text());
            if (!String.valueOf(url.getScheme()).matches("https?")
                    || url.getHost() == null
                    || url.getPort() < 0
                    || url.getUserInfo() != null) {
                throw setting.error(remedy);
            }
            return url;
        } catch (URISyntaxException e) {
            throw setting.error(remedy);
        }
    }
}
