import dev.freshet.adsa.FreshetServer;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import java.nio.file.Path;

/** Runs the server for the pipeline file that it is given, within this program, and sends it a sale. */
public final class Kiosk {
    public static void main(String[] arguments) throws InterruptedException {
        Path pipeline = Path.of(arguments[0]);
        try (FreshetServer server = FreshetServer.builder(pipeline).listen("127.0.0.1:0").start();
                FlowRegulator till = FlowRegulator.builder("till", pipeline.resolveSibling(".freshet/spool"))
                        .to(server.address())
                        .open()) {
            till.source("sales", Schema.parse("item: varchar(20)", "cents: int")).insert("tea", 250);
            till.awaitLoaded();
        }
    }
}
