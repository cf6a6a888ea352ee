package dev.freshet.flink.stage;

import dev.freshet.engine.plan.PlanNode;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Steps that run together. The rows that enter are split among shards, each with operators and state of its own.
 *
 * @param number counts the job's stages, each after those that it reads
 * @param nodes in the plan's order; none in the reader and in the committer
 * @param tasks how many copies of it run. Each has a range of the shards
 */
public record PlanStage(int number, String name, List<PlanNode> nodes, int shards, int tasks) {
    /** The same ranges that Flink gives key groups. */
    public int taskOf(int shard) {
        return shard * tasks / shards;
    }

    public int[] shardsOf(int task) {
        return IntStream.range(0, shards).filter(shard -> taskOf(shard) == task).toArray();
    }
}
