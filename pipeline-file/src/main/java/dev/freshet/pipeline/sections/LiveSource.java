package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.net.Secret;
import dev.freshet.records.type.Schema;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What {@code freshet agent} follows for a source. Values are read when asked for, so only the agent needs them. */
public sealed interface LiveSource {
    /** The value of the source's {@code tail}, {@code spool}, {@code mysql} or {@code kafka} key. */
    Setting setting();

    /** Reads the choices that stand beside the secrets, but for those whose variables only the agent may have. */
    default void checkChoices(Schema columns) {}

    /** Files that grow, rotate and arrive. */
    record Tail(Setting setting) implements LiveSource {
        /** The folder that the pattern is relative to. */
        public Path base() {
            return setting.place().file().resolveSibling("");
        }
    }

    /** The folder that a legacy program's C library writes to. */
    record Spool(Setting setting) implements LiveSource {
        public Path folder() {
            return setting.path();
        }
    }

    /** A table of MySQL or MariaDB. */
    record MySql(Setting setting) implements LiveSource {
        static final Form FORM = Form.keys()
                .required("url", Form.text(), "The server, as jdbc:mysql://HOST:PORT/DATABASE.")
                .optional("user", Form.text(), "The user, if the URL has none.")
                .optional("password", Form.text(), "The password, if the URL has none.")
                .optional("table", Form.text(), "TABLE or DATABASE.TABLE; by default the source's name.")
                .optional("snapshot", Form.text(), "Whether existing rows are copied first; true by default.")
                .holdingSecrets();

        @Override
        public void checkChoices(Schema columns) {
            if (setting.section("snapshot").isKnown()) {
                snapshot();
            }
        }

        public Secret url() {
            return new Secret(setting.get("url").text());
        }

        public Optional<String> user() {
            return setting.find("user").map(Setting::text);
        }

        public Optional<Secret> password() {
            return setting.find("password").map(password -> new Secret(password.text()));
        }

        /** {@code TABLE} or {@code DATABASE.TABLE}; none means the source's own name. */
        public Optional<String> table() {
            return setting.find("table").map(Setting::text);
        }

        /** Whether the rows that the table already holds are copied first. */
        public boolean snapshot() {
            return setting.find("snapshot").map(MySql::wanted).orElse(true);
        }

        private static boolean wanted(Setting snapshot) {
            return switch (snapshot.text()) {
                case "true", "initial" -> true;
                case "false", "never" -> false;
                default -> throw snapshot.error(quote(snapshot.text()) + " is neither true nor false");
            };
        }
    }

    /** A topic of JSON messages. */
    record Kafka(Setting setting) implements LiveSource {
        /** Where a topic is read from the first time. */
        public enum Start {
            EARLIEST,
            LATEST
        }

        static final Form FORM = Form.keys()
                .required("brokers", Form.names(), "One or more of HOST:PORT.")
                .required("topic", Form.text(), "A topic of JSON messages, plain or in Debezium's envelope.")
                .optional("start", Form.choice(Start.class), "Where to begin the first time; earliest by default.")
                .optional("time_units", TimeUnits.FORM, TimeUnits.MEANING)
                .optional("properties", Form.named(Form.text()), "Settings of Kafka's consumer, as for TLS and SASL.")
                .holdingSecrets();

        @Override
        public void checkChoices(Schema columns) {
            if (setting.section("start").isKnown()) {
                start();
            }
            if (setting.section("time_units").isKnown()) {
                timeUnits(columns);
            }
        }

        static final Form GATEWAY_FORM = Form.keys()
                .required("brokers", Form.names(), "One or more of HOST:PORT.")
                .required("topic", Form.text(), "A topic for this pipeline's blocks alone; the gateway creates it.")
                .optional("properties", Form.named(Form.text()), "Settings of Kafka's clients, as for TLS and SASL.")
                .holdingSecrets();

        /** As Kafka takes them: {@code HOST:PORT}, with commas between. */
        public String brokers() {
            return String.join(
                    ",",
                    setting.get("brokers").items().stream().map(Setting::text).toList());
        }

        public String topic() {
            return setting.get("topic").text();
        }

        public Start start() {
            return setting.find("start").map(start -> start.choice(Start.class)).orElse(Start.EARLIEST);
        }

        /** By column, for the times whose messages have no schema to say it. */
        public Map<String, ChronoUnit> timeUnits(Schema columns) {
            return TimeUnits.read(setting, columns);
        }

        /** More settings of Kafka's consumer, such as those for TLS and SASL. */
        public Map<String, Secret> properties() {
            Map<String, Secret> properties = new LinkedHashMap<>();
            for (Setting.Entry entry : setting.section("properties").entries()) {
                properties.put(entry.name(), new Secret(entry.value().text()));
            }
            return properties;
        }
    }

    /** The one that a source's entry names, if any. */
    static Optional<LiveSource> of(Setting source) {
        List<LiveSource> named = Stream.<Optional<? extends LiveSource>>of(
                        source.find("tail").map(Tail::new),
                        source.find("spool").map(Spool::new),
                        source.find("mysql").map(MySql::new),
                        source.find("kafka").map(Kafka::new))
                .<LiveSource>flatMap(Optional::stream)
                .toList();
        if (named.size() > 1) {
            throw named.get(1)
                    .setting()
                    .error("a source has one of tail, spool, mysql and kafka; make two sources, and a union of them");
        }
        return named.stream().findAny();
    }
}
