package dev.freshet.cli;

import dev.freshet.connectors.agent.Connector;
import dev.freshet.connectors.spool.SpoolConnector;
import dev.freshet.connectors.tail.TailConnector;
import dev.freshet.formats.ReadSettings;
import dev.freshet.pipeline.LiveSource;
import dev.freshet.pipeline.Pipeline;
import dev.freshet.pipeline.SourceSettings;
import java.util.ArrayList;
import java.util.List;

/** Picks a connector for each live source. */
final class Connectors {
    private Connectors() {}

    static List<Connector> of(Pipeline pipeline, List<SourceSettings> sources) {
        List<Connector> connectors = new ArrayList<>();
        for (SourceSettings source : sources) {
            LiveSource live = source.live().orElseThrow();
            ReadSettings reading = ReadSettings.of(source.spec(), source.format(), pipeline.zone());
            if (live instanceof LiveSource.Spool spool) {
                connectors.add(new SpoolConnector(spool, reading));
            } else if (live instanceof LiveSource.Tail tail) {
                connectors.add(new TailConnector(tail, reading));
            } else {
                throw live.setting().error("this agent has no connector for such a source");
            }
        }
        return connectors;
    }
}
