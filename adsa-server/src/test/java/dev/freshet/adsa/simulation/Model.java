package dev.freshet.adsa.simulation;

import static java.util.stream.Collectors.groupingBy;

import dev.freshet.adsa.simulation.Change.Customer;
import dev.freshet.adsa.simulation.Change.CustomerLeft;
import dev.freshet.adsa.simulation.Change.Sale;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a {@link Scenario}'s tables hold after some changes, worked out from scratch and with no part of the engine. */
final class Model {
    private final Scenario scenario;
    private final List<Sale> sales = new ArrayList<>();
    private final Map<Long, Customer> customers = new HashMap<>();
    private final Map<String, Long> itemNumbers = new HashMap<>();
    private final List<List<Object>> failedChecks = new ArrayList<>();

    Model(Scenario scenario, List<Change> changes) {
        this.scenario = scenario;
        changes.forEach(this::apply);
    }

    List<List<Object>> rows(String table) {
        Stream<List<Object>> rows = switch (table) {
            case "sale" ->
                sales.stream()
                        .map(sale -> row(
                                sale.origin(),
                                sale.customer(),
                                sale.item(),
                                sale.amount(),
                                sale.note(),
                                itemNumbers.get(sale.item())));
            case "customer" ->
                customers.values().stream()
                        .map(member -> row(member.id(), member.tier(), member.credit(), member.origin()));
            case "item_total" -> totals(sales.stream(), sale -> Optional.of(sale.item()));
            case "tier_total" -> tierTotals();
            case "tier_revenue" -> totals(joinedSales(), this::tier);
            case "sale_tier" ->
                joinedSales().map(sale -> row(sale.origin(), tier(sale).orElse(null)));
            default -> throw new IllegalArgumentException(table);
        };
        return rows.toList();
    }

    /** The step and the origin of each rejected row. */
    List<List<Object>> rejects() {
        return scenario.checksRows ? failedChecks : List.of();
    }

    private void apply(Change change) {
        if (change instanceof Sale sale && sale.amount() > 0) {
            sales.add(sale);
            itemNumbers.putIfAbsent(sale.item(), scenario.numbersItems ? itemNumbers.size() + 1L : 0L);
        } else if (change instanceof Sale sale) {
            failedChecks.add(row("sold", sale.origin()));
        } else if (change instanceof Customer customer && customer.credit() > 0) {
            customers.put(customer.id(), customer);
        } else if (change instanceof Customer customer) {
            customers.remove(customer.id());
            failedChecks.add(row("members", customer.origin()));
        } else if (change instanceof CustomerLeft left) {
            customers.remove(left.id());
        }
    }

    private Stream<Sale> joinedSales() {
        return sales.stream()
                .filter(sale -> scenario.keepsUnmatchedSales || tier(sale).isPresent());
    }

    private Optional<String> tier(Sale sale) {
        return Optional.ofNullable(customers.get(sale.customer())).map(Customer::tier);
    }

    private Stream<List<Object>> tierTotals() {
        return customers.values().stream()
                .collect(groupingBy(Customer::tier, Collectors.summarizingLong(Customer::credit)))
                .entrySet()
                .stream()
                .map(tier -> row(
                        tier.getKey(), tier.getValue().getMin(), tier.getValue().getCount()));
    }

    private static Stream<List<Object>> totals(Stream<Sale> sales, Function<Sale, Optional<String>> by) {
        return sales.collect(groupingBy(by, Collectors.summarizingLong(Sale::amount))).entrySet().stream()
                .map(group -> row(
                        group.getKey().orElse(null),
                        group.getValue().getSum(),
                        group.getValue().getCount()));
    }

    private static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }
}
