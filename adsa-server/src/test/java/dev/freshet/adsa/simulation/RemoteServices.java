package dev.freshet.adsa.simulation;

import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.Commit;
import dev.freshet.warehouse.CommitResult;
import dev.freshet.warehouse.WarehouseException;
import dev.freshet.warehouse.part.PendingPart;
import dev.freshet.warehouse.protocol.ClaimRequest;
import dev.freshet.warehouse.protocol.LoadTarget;
import dev.freshet.warehouse.protocol.PartId;
import dev.freshet.warehouse.protocol.WarehouseTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The table services, at the far end of a network that loses calls and delays them. */
final class RemoteServices implements LoadTarget, AutoCloseable {
    static final String NO_ANSWER = "the table services do not answer";

    private final Chance chance;
    private final Supplier<WarehouseTarget> starter;
    private final List<Supplier<?>> delayed = new ArrayList<>();
    private final Map<String, Long> newestFences = new HashMap<>();
    private final Map<String, Long> answeredFences = new HashMap<>();
    private WarehouseTarget services;
    private long downUntilNanos;

    RemoteServices(Chance chance, Supplier<WarehouseTarget> starter) {
        this.chance = chance;
        this.starter = starter;
        this.services = starter.get();
    }

    /** Whether some group's newest claim is not the one that the staging area holds. */
    boolean wasClaimedLate() {
        return !newestFences.equals(answeredFences);
    }

    @Override
    public Claim claim(ClaimRequest request) {
        Claim answer = call(() -> {
            Claim claim = services.claim(request);
            newestFences.put(request.group(), claim.fence());
            return claim;
        });
        answeredFences.put(request.group(), answer.fence());
        return answer;
    }

    @Override
    public void stage(PartId id, PendingPart part) {
        byte[] encoded = part.encoded();
        call(() -> {
            services.stage(id, encoded);
            return id;
        });
    }

    @Override
    public Optional<CommitResult> commit(Commit commit, Map<String, Integer> parts) {
        // Here a late call can do the most harm: the parts are staged, and about to be taken on trust.
        perhapsDeliverLate();
        return call(() -> services.commit(commit, parts));
    }

    @Override
    public void close() {
        services.close();
    }

    private <T> T call(Supplier<T> request) {
        troubleServices();
        if (chance.nanos() < downUntilNanos) {
            throw noAnswer();
        }
        perhapsCutOff(Fault.LOST_REQUEST, () -> delayed.add(request));
        T reply = request.get();
        perhapsCutOff(Fault.LOST_REPLY, () -> {});
        return reply;
    }

    private void perhapsCutOff(Fault loss, Runnable aftermath) {
        if (chance.strikes(loss)) {
            aftermath.run();
            throw noAnswer();
        } else if (chance.strikes(Fault.CRASH_IN_CALL)) {
            aftermath.run();
            throw new Crash();
        }
    }

    private void troubleServices() {
        if (chance.strikes(Fault.SERVICES_CRASH)) {
            services.close();
            services = starter.get();
        } else if (chance.strikes(Fault.OUTAGE)) {
            downUntilNanos = chance.nanos() + TimeUnit.MILLISECONDS.toNanos(chance.pick(20, 500));
        } else if (chance.oneIn(8)) {
            perhapsDeliverLate();
        }
    }

    private void perhapsDeliverLate() {
        try {
            while (!delayed.isEmpty() && chance.strikes(Fault.LATE_CALL)) {
                int chosen = chance.oneIn(3) ? chance.below(delayed.size()) : delayed.size() - 1;
                var unused = delayed.remove(chosen).get();
            }
        } catch (WarehouseException refusal) {
            // Nobody waits for this answer any more.
        }
    }

    private static WarehouseException noAnswer() {
        return new WarehouseException(WarehouseException.Kind.OUTAGE, NO_ANSWER);
    }
}
