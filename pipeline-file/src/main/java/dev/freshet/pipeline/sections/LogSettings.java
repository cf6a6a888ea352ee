package dev.freshet.pipeline.sections;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Setting;
import java.time.Duration;

/**
 * The {@code log} section.
 *
 * @param maxBytes the size at which senders are held back
 * @param checkpointEvery about how much of the log a restart has to replay
 */
public record LogSettings(long maxBytes, Duration checkpointEvery) {
    static final Form FORM = Form.keys()
            .optional("max_size", Form.size(), "The size at which senders are held back.")
            .optional("checkpoint_every", Form.duration(), "About how much of the log a restart has to replay.");

    static LogSettings read(Setting log) {
        return new LogSettings(
                log.find("max_size").map(size -> size.size(1 << 20)).orElse(16L << 30),
                log.find("checkpoint_every").map(Setting::duration).orElse(Duration.ofSeconds(30)));
    }
}
