package example;

import dev.freshet.queueing.Station;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import java.math.BigDecimal;
import java.nio.file.Path;

/** Sends a hundred orders to a service that runs examples/shop/pipeline.yaml, and asks the queue model about tills. */
public final class Till {
    private static final Schema ORDER = Schema.parse(
            "id: bigint not null",
            "region: varchar(10) not null",
            "product: varchar(20) not null",
            "quantity: int not null",
            "unit_price: decimal(10,2) not null",
            "status: varchar(10) not null");

    public static void main(String[] arguments) throws InterruptedException {
        String address = arguments.length > 0 ? arguments[0] : "127.0.0.1:7420";
        try (FlowRegulator regulator =
                FlowRegulator.builder("till", Path.of("spool")).to(address).open()) {
            Source orders = regulator.source("orders", ORDER, "id");
            for (int id = 1; id <= 100; id++) {
                orders.insert(id, "north", "mug", 2, new BigDecimal("4.75"), "placed");
            }
            regulator.awaitLoaded();
        }
        System.out.println("100 orders are in the warehouse");

        double minutes = Station.mmm(3, 2, 2).measures().meanWaitingTime();
        System.out.printf("3 customers a minute wait %.2f minutes for two tills that serve 2 each%n", minutes);
    }
}
