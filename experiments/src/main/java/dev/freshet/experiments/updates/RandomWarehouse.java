package dev.freshet.experiments.updates;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A random warehouse: two fifths tables, and the rest views up to three deep. Job lengths differ a thousandfold, and
 * priorities have nothing to do with them.
 *
 * @param members each after its inputs
 */
record RandomWarehouse(List<Member> members) {
    /**
     * A table or a view.
     *
     * @param inputs by index; none for a table
     * @param periodSeconds how often rows arrive for a table, or any input of a view changes
     * @param weight its share of all work, up to a common factor
     */
    record Member(int priority, List<Integer> inputs, int depth, double periodSeconds, double weight) {}

    /** Quick, middling and slow members. A view reads members of its own kind. */
    private record Kind(double share, double leastPeriodSeconds, double weight) {}

    private static final List<Kind> KINDS = List.of(new Kind(0.6, 1, 0.25), new Kind(0.3, 8, 1), new Kind(0.1, 40, 4));
    private static final double TABLE_SHARE = 0.4;
    private static final int DEEPEST = 3;

    static RandomWarehouse of(int size, long seed) {
        Random random = new Random(seed);
        List<Member> members = new ArrayList<>();
        for (Kind kind : KINDS) {
            int first = members.size();
            int count = (int) Math.round(size * kind.share());
            for (int i = 0; i < count; i++) {
                double weight = kind.weight() * Math.pow(4, random.nextDouble());
                int draw = random.nextInt(10);
                int priority = draw == 0 ? 100 : draw < 3 ? 10 : 1;
                if (i < count * TABLE_SHARE) {
                    double period = kind.leastPeriodSeconds() * (1 + 2 * random.nextDouble());
                    members.add(new Member(priority, List.of(), 0, period, weight));
                } else {
                    members.add(view(members, first, priority, weight, random));
                }
            }
        }
        return new RandomWarehouse(members);
    }

    /** What a member's usual job takes where all together keep this many tracks busy, if no jobs merge. */
    double jobSeconds(Member member, double busyTracks) {
        double total = members.stream().mapToDouble(Member::weight).sum();
        return busyTracks * member.weight() / total * member.periodSeconds();
    }

    private static Member view(List<Member> members, int first, int priority, double weight, Random random) {
        List<Integer> inputs = random.ints(first, members.size())
                .filter(index -> members.get(index).depth() < DEEPEST)
                .limit(1 + random.nextInt(2))
                .distinct()
                .boxed()
                .toList();
        int depth = 0;
        double rate = 0;
        for (int input : inputs) {
            depth = Math.max(depth, members.get(input).depth() + 1);
            rate += 1 / members.get(input).periodSeconds();
        }
        return new Member(priority, inputs, depth, 1 / rate, weight);
    }
}
