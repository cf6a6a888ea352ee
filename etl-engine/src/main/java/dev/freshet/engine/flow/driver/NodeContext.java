package dev.freshet.engine.flow.driver;

import dev.freshet.engine.plan.PlanNode;
import dev.freshet.engine.state.State;
import dev.freshet.engine.state.StateStore;
import dev.freshet.engine.step.OperatorContext;
import dev.freshet.records.type.Schema;

/** What the operator of a plan's node is given. It names the node's states within the store. */
public record NodeContext(PlanNode node, int packSize, StateStore store) implements OperatorContext {
    @Override
    public Schema schema() {
        return node.shape().schema();
    }

    @Override
    public boolean isWanted(String column) {
        return node.wanted().contains(column);
    }

    @Override
    public State state(String name) {
        return store.open(node.name() + "/" + name);
    }

    @Override
    public State sharedState(String name) {
        return StoredStep.sharedState(store, name);
    }
}
