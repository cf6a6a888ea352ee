package dev.freshet.adsa.simulation;

import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.block.Op;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What one source did, in transactions. Rows count from 1, and each carries its number as its line. */
final class History {
    static final int MOST_ROWS_IN_TRANSACTION = 12;
    private static final int CUSTOMERS = 8;

    final String sender;
    private final Scenario scenario;
    private final Chance chance;
    private final List<Change> rows = new ArrayList<>();
    private final NavigableSet<Integer> transactionEnds = new TreeSet<>(List.of(0));

    History(String sender, Scenario scenario, Chance chance) {
        this.sender = sender;
        this.scenario = scenario;
        this.chance = chance;
    }

    int size() {
        return rows.size();
    }

    List<Change> between(int after, int through) {
        return rows.subList(after, through);
    }

    boolean endsTransaction(int row) {
        return transactionEnds.contains(row);
    }

    /** Forgets the rows that a crash took before they were flushed. Others will take their numbers. */
    void cutAfter(int row) {
        rows.subList(row, rows.size()).clear();
        transactionEnds.tailSet(row, false).clear();
    }

    /** Makes up a transaction, and returns it as encoded blocks. */
    List<byte[]> addTransaction() {
        int end = size() + 1 + chance.below(chance.pick(2, MOST_ROWS_IN_TRANSACTION));
        List<byte[]> blocks = new ArrayList<>();
        while (size() < end) {
            ChangesBuilder sales = builder("sales");
            ChangesBuilder customers = builder("customers");
            for (int left = Math.min(scenario.blockRows, end - size()); left > 0; left--) {
                rows.add(chance.oneIn(3) ? addCustomer(customers) : addSale(sales));
            }
            blocks.add(new ChangesCodec()
                    .write(Stream.of(sales, customers)
                            .filter(source -> source.size() > 0)
                            .map(ChangesBuilder::build)
                            .toList()));
        }
        transactionEnds.add(end);
        return blocks;
    }

    private Change addSale(ChangesBuilder sales) {
        Change.Sale sale = new Change.Sale(
                nextOrigin(),
                chance.below(CUSTOMERS),
                "item " + chance.below(3 + size() / 4),
                chance.below(100) - 10,
                "x"
                        .repeat(chance.below(chance.oneIn(30) ? scenario.longestNote() : 10))
                        .intern());
        write(sales, Op.INSERT, sale.origin(), sale.customer(), sale.item(), sale.amount(), sale.note());
        return sale;
    }

    /** All senders change the same customers, so the order of the log shows in the tables. */
    private Change addCustomer(ChangesBuilder customers) {
        long id = chance.below(CUSTOMERS);
        if (chance.oneIn(4)) {
            write(customers, Op.DELETE, id, null, null, null);
            return new Change.CustomerLeft(nextOrigin(), id);
        }
        Change.Customer customer =
                new Change.Customer(nextOrigin(), id, chance.pick("gold", "silver", "tin"), chance.below(100) - 10);
        write(customers, Op.UPDATE, id, customer.tier(), customer.credit(), customer.origin());
        return customer;
    }

    private void write(ChangesBuilder source, Op op, Object... values) {
        for (int column = 0; column < values.length; column++) {
            source.column(column).append(values[column]);
        }
        source.endRow(op, ChangesBuilder.UNKNOWN, size() + 1);
    }

    private ChangesBuilder builder(String source) {
        Schema schema =
                scenario.plan.pipeline().source(source).orElseThrow().spec().schema();
        return new ChangesBuilder(source, sender, schema);
    }

    private String nextOrigin() {
        return sender + ":" + (size() + 1);
    }
}
