package dev.freshet.experiments.chaos;

import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A sender, run as a process of its own. It makes receipts from its cursor on until a file tells it to stop, waits until
 * they are loaded, and prints how many it has ever made.
 */
final class ReceiptSender {
    static final String STOP_FILE = "stop";
    private static final int PAUSE_MILLIS = 20;

    private final int till;
    private final Source sales;
    private final Source accounts;
    private final Source tills;
    private int receiptCount;
    private long saleCount;

    private ReceiptSender(int till, FlowRegulator regulator) {
        this.till = till;
        sales = regulator.source(
                "sales", Schema.parse("till: int", "receipt: int", "line: int", "amount: bigint", "note: text"));
        accounts = regulator.source(
                "accounts", Schema.parse("till: int", "account: int", "balance: bigint"), "till", "account");
        tills = regulator.source("tills", Schema.parse("till: int", "receipts: int", "sales: bigint"), "till");
        String[] cursor = regulator.cursor().orElse("0 0").split(" ", -1);
        receiptCount = Integer.parseInt(cursor[0]);
        saleCount = Long.parseLong(cursor[1]);
    }

    /** Takes the seed, the till's number and the staging area's address. */
    public static void main(String[] arguments) throws InterruptedException {
        long seed = Long.parseLong(arguments[0]);
        int number = Integer.parseInt(arguments[1]);
        try (FlowRegulator regulator = FlowRegulator.builder("till-" + number, Path.of("spool-" + number))
                        .to(arguments[2])
                        .open();
                Transaction transaction = regulator.begin()) {
            ReceiptSender till = new ReceiptSender(number, regulator);
            System.out.println("ready");
            while (!Files.exists(Path.of(STOP_FILE))) {
                till.sendNext(seed, transaction);
                Thread.sleep(PAUSE_MILLIS);
            }
            regulator.awaitLoaded();
            System.out.println("made " + till.receiptCount);
        }
    }

    private void sendNext(long seed, Transaction transaction) {
        SalesReceipt receipt = SalesReceipt.of(seed, till, ++receiptCount);
        for (SalesReceipt.Sale sale : receipt.sales()) {
            transaction.insert(sales, till, receiptCount, sale.line(), sale.amount(), sale.note());
            saleCount++;
        }
        if (receipt.balance() == null) {
            transaction.delete(accounts, till, receipt.account());
        } else {
            transaction.update(accounts, till, receipt.account(), receipt.balance());
        }
        transaction.update(tills, till, receiptCount, saleCount);
        transaction.cursor(receiptCount + " " + saleCount).commit();
    }
}
