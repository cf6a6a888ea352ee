package dev.freshet.adsa.node;

import dev.freshet.adsa.runtime.PlanMaintenance;
import dev.freshet.records.block.Instruction;
import dev.freshet.transport.http.HttpReply;
import dev.freshet.transport.http.HttpRoute;
import java.util.Optional;

/**
 * What {@code replay} asks for, in a form that can be sent to a running service.
 *
 * @param step empty for all steps
 */
public record ReplayRequest(String step, long sinceMicros, boolean discards) {
    public static final String PATH = "/replay";

    private static final int MOST_BYTES = 4 << 10;

    static HttpRoute route(StagingArea service) {
        return HttpRoute.post(
                PATH,
                MOST_BYTES,
                request -> HttpReply.json(request.json(ReplayRequest.class).carryOut(service)));
    }

    public PlanMaintenance.Positions carryOut(StagingArea service) throws InterruptedException {
        return service.runtime()
                .maintenance()
                .replay(new Instruction.Replay(
                        Optional.of(step).filter(name -> !name.isEmpty()), sinceMicros, discards, true));
    }
}
