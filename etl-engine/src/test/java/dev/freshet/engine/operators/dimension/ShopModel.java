package dev.freshet.engine.operators.dimension;

import dev.freshet.engine.Scenario;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A dimension of customers and the sales that look them up, as the manual tells it, in plain lists. Times are days
 * since the scenario's start.
 */
final class ShopModel {
    private static final class Row {
        int sk;
        int id;

        @Nullable
        String tier;

        @Nullable
        String city;
        /** Null in a placeholder. */
        @Nullable
        Integer from;

        @Nullable
        Integer to;

        @Nullable
        Integer changed;
    }

    private record Sale(String question, String taken) {}

    private final String missing;
    private final boolean timed;
    private final List<Row> rows = new ArrayList<>();
    private final Set<Integer> customersInSource = new HashSet<>();
    private final Map<Integer, Integer> latestChange = new HashMap<>();
    private final Map<Integer, Sale> sales = new HashMap<>();
    private int rejects;
    private int today;

    ShopModel(String missing, boolean timed) {
        this.missing = missing;
        this.timed = timed;
    }

    static String date(@Nullable Integer day) {
        return day == null
                ? "NULL"
                : LocalDate.ofInstant(Scenario.START, ZoneOffset.UTC)
                        .plusDays(day)
                        .toString();
    }

    int today() {
        return today;
    }

    void nextDay() {
        today++;
    }

    void putCustomer(int id, @Nullable String tier, @Nullable String city, int stated) {
        customersInSource.add(id);
        boolean ahead = times(id).anyMatch(time -> time > today + 1);
        int day = stated;
        if (times(id).anyMatch(time -> time > stated)) {
            if (!ahead && open(id).isPresent() && stated < latestChange.getOrDefault(id, stated)) {
                rejects++;
                return;
            }
            day = ahead && isNew(id, stated) ? stated : today;
        }
        Row last = last(id).orElse(null);
        boolean misdated = last != null && last.from != null && last.from > day;
        moveBack(id, day);
        latestChange.put(id, stated);
        if (last == null || (last.to != null && last.to < day)) {
            last = add(id);
        } else if (last.from != null && last.from < day && !Objects.equals(last.tier, tier)) {
            last.to = day;
            last = add(id);
        }
        if (last.from == null || misdated || !Objects.equals(last.tier, tier)) {
            last.changed = stated;
        }
        last.from = Objects.requireNonNullElse(last.from, day);
        last.to = null;
        last.tier = tier;
        of(id).forEach(row -> row.city = city);
    }

    void deleteCustomer(int id, int stated) {
        Optional<Row> open = open(id);
        if (customersInSource.remove(id) && open.isPresent()) {
            boolean counts = stated <= today ? isNew(id, stated) : times(id).allMatch(time -> time < stated);
            int day = counts ? stated : today;
            moveBack(id, day);
            latestChange.put(id, day);
            open.get().to = day;
        }
    }

    void putSale(int id, int buyer, int day) {
        String question = buyer + (timed ? " at " + day : "");
        Sale before = sales.get(id);
        if (before != null && before.question().equals(question)) {
            return;
        }
        Optional<Row> found = timed ? at(buyer, day) : last(buyer).filter(row -> row.to == null);
        if (found.isEmpty() && missing.equals("reject")) {
            sales.remove(id);
            rejects++;
        } else if (found.isEmpty() && missing.equals("keep")) {
            sales.put(id, new Sale(question, "NULL|NULL|NULL"));
        } else {
            Row row = found.orElseGet(() -> add(buyer));
            sales.put(id, new Sale(question, text(row.sk, row.tier, row.city)));
        }
    }

    void deleteSale(int id) {
        sales.remove(id);
    }

    List<String> versions() {
        return rows.stream()
                .map(row -> text(
                        row.sk,
                        row.id,
                        row.tier,
                        row.city,
                        date(row.changed),
                        date(row.from),
                        date(row.to),
                        row.to == null))
                .toList();
    }

    List<String> facts() {
        return sales.entrySet().stream()
                .map(sale -> text(sale.getKey(), sale.getValue().taken()))
                .toList();
    }

    int rejects() {
        return rejects;
    }

    private Optional<Row> at(int id, int day) {
        return of(id).filter(row -> row.to == null || day < row.to)
                .findFirst()
                .filter(row -> row.from == null
                        || row.from <= day
                        || missing.equals("infer")
                        || of(id).noneMatch(other -> other.sk < row.sk));
    }

    private Optional<Row> open(int id) {
        return last(id).filter(row -> row.from != null && row.to == null);
    }

    /** All that the member's history holds. */
    private Stream<Integer> times(int id) {
        return Stream.concat(of(id).flatMap(row -> Stream.of(row.from, row.to)), Stream.of(latestChange.get(id)))
                .filter(Objects::nonNull);
    }

    /** Whether the day follows all of the member's times that have come. */
    private boolean isNew(int id, int day) {
        return times(id).allMatch(time -> time < day || time > today);
    }

    private void moveBack(int id, int day) {
        of(id).forEach(row -> {
            row.from = row.from == null ? null : Math.min(row.from, day);
            row.to = row.to == null ? null : Math.min(row.to, day);
        });
    }

    private Row add(int id) {
        Row row = new Row();
        row.sk = rows.size() + 1;
        row.id = id;
        rows.add(row);
        return row;
    }

    private Stream<Row> of(int id) {
        return rows.stream().filter(row -> row.id == id);
    }

    private Optional<Row> last(int id) {
        return of(id).reduce((earlier, later) -> later);
    }

    private static String text(@Nullable Object... values) {
        return Arrays.stream(values)
                .map(value -> Objects.toString(value, "NULL"))
                .collect(Collectors.joining("|"));
    }
}
