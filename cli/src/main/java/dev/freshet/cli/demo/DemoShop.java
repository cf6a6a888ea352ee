package dev.freshet.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;

/** Places, amends, ships and cancels orders at random, through the Java client. */
public final class DemoShop {
    record Order(long id, String region, String product, int quantity, BigDecimal unitPrice, String status) {
        Order with(int newQuantity, String newStatus) {
            return new Order(id, region, product, newQuantity, unitPrice, newStatus);
        }
    }

    private static final List<String> REGIONS = List.of("north", "east", "south", "west", "online");
    private static final int PRODUCTS = 200;
    private static final int MOST_OPEN_ORDERS = 5_000;

    private final Source orders;
    private final Transaction change;
    private final ShopAudit audit;
    private final SplittableRandom random = new SplittableRandom();
    private final List<Order> open = new ArrayList<>();
    private long changes;

    public DemoShop(FlowRegulator regulator, Pipeline pipeline, ShopAudit audit) {
        this.orders = regulator.source(
                "orders", pipeline.source("orders").orElseThrow().spec().schema(), "id");
        this.change = regulator.begin();
        this.audit = audit;
    }

    /** The example's own file, which the build packs in. */
    public static Pipeline pipeline() {
        try (InputStream yaml = Objects.requireNonNull(DemoShop.class.getResourceAsStream("pipeline.yaml"))) {
            return Pipeline.parse(
                    Path.of("examples/shop/pipeline.yaml"), new String(yaml.readAllBytes(), UTF_8), Map.of());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public long changes() {
        return changes;
    }

    /** Trades until it has made this many changes in all. */
    public void trade(long untilChanges) {
        while (changes < untilChanges) {
            changes++;
            change.sourceTime(Instant.now());
            int dice = random.nextInt(100);
            if (open.isEmpty() || (dice < 55 && open.size() < MOST_OPEN_ORDERS)) {
                place();
            } else if (dice % 10 == 0) {
                cancel(takeOpenOrder());
            } else if (dice % 10 < 4) {
                Order amended = takeOpenOrder().with(quantity(), "amended");
                update(amended);
                open.add(amended);
            } else {
                Order order = takeOpenOrder();
                update(order.with(order.quantity(), "shipped"));
            }
            change.commit();
        }
    }

    private void place() {
        int product = random.nextInt(PRODUCTS);
        String region = REGIONS.get(random.nextInt(REGIONS.size()));
        Order order = new Order(
                changes, region, "item-" + product, quantity(), BigDecimal.valueOf(199 + 37L * product, 2), "placed");
        change.insert(
                orders,
                order.id(),
                order.region(),
                order.product(),
                order.quantity(),
                order.unitPrice(),
                order.status());
        audit.record(changes, order, false);
        open.add(order);
    }

    private void update(Order order) {
        change.update(
                orders,
                order.id(),
                order.region(),
                order.product(),
                order.quantity(),
                order.unitPrice(),
                order.status());
        audit.record(changes, order, false);
    }

    private void cancel(Order order) {
        change.delete(orders, order.id());
        audit.record(changes, order, true);
    }

    /** Now and then a till sends a zero, which the pipeline's check rejects. */
    private int quantity() {
        return random.nextInt(1_000) == 0 ? 0 : 1 + random.nextInt(5);
    }

    private Order takeOpenOrder() {
        Order order = open.set(random.nextInt(open.size()), open.get(open.size() - 1));
        open.remove(open.size() - 1);
        return order;
    }
}
