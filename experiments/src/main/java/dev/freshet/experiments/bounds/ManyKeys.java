package dev.freshet.experiments.bounds;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** 20 million keys in no order, then updates of old ones, whose totals are right only if their last rows were kept. */
final class ManyKeys implements BoundsTrial {
    private static final long KEYS = 20_000_000;
    private static final int UPDATED_ONE_IN = 100;
    private static final int BUCKETS = 10;
    private static final int TRANSACTION_ROWS = 1_000;
    /** Odd, so that no two keys meet. */
    private static final long SCATTER = 0x9E3779B97F4A7C15L;

    @Override
    public Outcome run(SmallService service, double scale) throws Exception {
        long keys = (long) (KEYS * scale);
        try (FlowRegulator sender = service.sender(0).open()) {
            long startNanos = System.nanoTime();
            send(sender, keys, 1, 0);
            service.awaitLoaded(sender);
            long addedNanos = System.nanoTime();
            send(sender, keys, UPDATED_ONE_IN, 1);
            service.awaitLoaded(sender);
            long endNanos = System.nanoTime();

            service.requireRows("select balances, amount from balance_total order by bucket", totals(keys));
            return new Outcome(
                    String.format(Locale.ROOT, "%,d keys", keys),
                    endNanos - startNanos,
                    String.format(
                            Locale.ROOT,
                            "%,d updates of old keys took %.1f s of that",
                            keys / UPDATED_ONE_IN,
                            (endNanos - addedNanos) / 1e9));
        }
    }

    private static void send(FlowRegulator sender, long keys, int stride, int version) {
        Source balances = sender.source("balances", Schema.parse("id: bigint", "bucket: int", "amount: bigint"));
        try (Transaction transaction = sender.begin()) {
            for (long key = 0; key < keys; key += stride) {
                transaction
                        .row(balances)
                        .putLong(key * SCATTER)
                        .putLong(bucket(key, version))
                        .putLong(key + version)
                        .update();
                if (key / stride % TRANSACTION_ROWS == 0) {
                    transaction.commit();
                }
            }
            transaction.commit();
        }
    }

    private static List<String> totals(long keys) {
        long[] counts = new long[BUCKETS];
        long[] amounts = new long[BUCKETS];
        for (long key = 0; key < keys; key++) {
            int version = key % UPDATED_ONE_IN == 0 ? 1 : 0;
            counts[bucket(key, version)]++;
            amounts[bucket(key, version)] += key + version;
        }
        return IntStream.range(0, BUCKETS)
                .mapToObj(bucket -> counts[bucket] + "|" + amounts[bucket])
                .toList();
    }

    private static int bucket(long key, int version) {
        return (int) ((key + version) % BUCKETS);
    }
}
