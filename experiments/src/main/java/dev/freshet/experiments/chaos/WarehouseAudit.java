package dev.freshet.experiments.chaos;

import dev.freshet.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The warehouse's rows against those that the tills made, one by one. A row with a wrong value counts on both sides.
 *
 * @param lost rows that were made and are not there
 * @param doubled rows that are there once too often, or were never made
 */
record WarehouseAudit(long rows, long lost, long doubled) {
    /** Takes, for each till, the number of receipts that it has made. */
    static WarehouseAudit of(TestDatabase database, long seed, List<Integer> receiptCounts) {
        List<String> sales = new ArrayList<>();
        List<String> receipts = new ArrayList<>();
        Map<String, String> accounts = new HashMap<>();
        for (int till = 0; till < receiptCounts.size(); till++) {
            for (int number = 1; number <= receiptCounts.get(till); number++) {
                SalesReceipt receipt = SalesReceipt.of(seed, till, number);
                String name = till + "|" + number;
                receipts.add(name);
                for (SalesReceipt.Sale sale : receipt.sales()) {
                    sales.add(name + "|" + sale.line() + "|" + sale.amount() + "|"
                            + sale.note().length());
                }
                accounts.compute(
                        till + "|" + receipt.account(),
                        (key, old) -> receipt.balance() == null ? null : key + "|" + receipt.balance());
            }
        }
        return compare(sales, database.rows("select till, receipt, line, amount, length(note) from sale"))
                .plus(compare(receipts, database.rows("select till, receipt from receipt")))
                .plus(compare(
                        List.copyOf(accounts.values()), database.rows("select till, account, balance from account")));
    }

    static WarehouseAudit compare(List<String> made, List<String> found) {
        Map<String, Long> surplus = new HashMap<>();
        found.forEach(row -> surplus.merge(row, 1L, Long::sum));
        made.forEach(row -> surplus.merge(row, -1L, Long::sum));
        return new WarehouseAudit(
                made.size(),
                surplus.values().stream()
                        .mapToLong(count -> Math.max(0, -count))
                        .sum(),
                surplus.values().stream().mapToLong(count -> Math.max(0, count)).sum());
    }

    WarehouseAudit plus(WarehouseAudit other) {
        return new WarehouseAudit(rows + other.rows, lost + other.lost, doubled + other.doubled);
    }
}
