package dev.freshet.adsa.node;

import dev.freshet.adsa.http.Reply;
import dev.freshet.adsa.http.Route;
import dev.freshet.adsa.runtime.PlanMaintenance;
import dev.freshet.records.block.Instruction;
import java.util.Optional;

/**
 * What {@code replay} asks for, in a form that can be sent to a running service.
 *
 * @param step empty for all steps
 */
public record ReplayRequest(String step, long sinceMicros, boolean discards) {
    public static final String PATH = "/replay";

    private static final int MOST_BYTES = 4 << 10;

    static Route route(StagingArea service) {
        return Route.post(
                PATH,
                MOST_BYTES,
                request -> Reply.json(request.json(ReplayRequest.class).carryOut(service)));
    }

    public PlanMaintenance.Positions carryOut(StagingArea service) throws InterruptedException {
        return service.staging()
                .maintenance()
                .replay(new Instruction.Replay(
                        Optional.of(step).filter(name -> !name.isEmpty()), sinceMicros, discards, true));
    }
}
