package dev.freshet.experiments.chaos;

import dev.freshet.records.bytes.Digest;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * One source transaction: some sales, and a change to an account. It is a function of the seed, the till and its number,
 * so a till that was killed makes it again, and the audit knows it without asking anybody.
 *
 * @param balance the account's new balance; null to delete the account
 */
record SalesReceipt(List<Sale> sales, int account, @Nullable Long balance) {
    record Sale(int line, long amount, String note) {}

    private static final int ACCOUNTS = 200;
    private static final int MOST_LINES = 9;
    /** One in this many is a megabyte, which travels in fragments. */
    private static final int LARGE_ONE_IN = 400;

    private static final int LARGE_LINES = 50;
    private static final int LARGE_NOTE_CHARACTERS = 20_000;

    static SalesReceipt of(long seed, int till, int number) {
        SplittableRandom random = new SplittableRandom(Digest.fingerprint(seed + " " + till + " " + number));
        boolean large = random.nextInt(LARGE_ONE_IN) == 0;
        int lines = large ? LARGE_LINES : 1 + random.nextInt(MOST_LINES);
        List<Sale> sales = new ArrayList<>();
        for (int line = 1; line <= lines; line++) {
            String note = "x".repeat(large ? LARGE_NOTE_CHARACTERS : random.nextInt(20));
            sales.add(new Sale(line, random.nextLong(1, 100_000), note));
        }
        return new SalesReceipt(
                sales, random.nextInt(ACCOUNTS), random.nextInt(5) == 0 ? null : random.nextLong(1, 100_000));
    }
}
