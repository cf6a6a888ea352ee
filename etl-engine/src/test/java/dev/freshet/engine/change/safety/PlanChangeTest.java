package dev.freshet.engine.change.safety;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.engine.Scenario;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.FreshetException;
import dev.freshet.records.spec.TableSpec;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlanChangeTest {
    private static final String SHOP = """
            sources:
              customers: {key: [id], columns: {id: int, tier: varchar(5), at: date, age: int}}
              orders: {key: [id], columns: {id: int, customer: int, amount: 'decimal(6,1)'}}
              visits: {columns: {customer: int, pages: int, at: date}}
            steps:
              named: {from: customers, select: [id, tier, at]}
              history: {from: named, dimension: {surrogate_key: sk, time: at, history: [tier]}}
              checked: {from: orders, check: {some: amount > 1}}
              keyed: {from: checked, lookup: {in: history, match: {customer: id}, take: [sk, tier], missing: infer}}
              by_tier: {from: keyed, aggregate: {by: [tier], values: {amount: sum(amount)}}}
              sound: {from: visits, check: {some: pages > 0}}
              seen: {from: sound, derive: {twice: pages * 2}}
              tiers: {from: customers, select: [id, tier]}
              joined: {from: seen, join: {with: tiers, match: {customer: id}}}
              pages: {from: joined, aggregate: {by: [tier], values: {pages: sum(pages)}}}
            tables:
              dim: {from: history}
              facts: {from: keyed}
              totals: {from: by_tier}
              visited: {from: seen}
              pages: {from: pages}
            """;

    @TempDir
    Path scratch;

    /** Pairs of what is replaced and what replaces it, with the tables that must be named to allow that. */
    record Edit(String name, List<String> rebuilt, List<String> replacements) {
        String yaml() {
            String yaml = SHOP;
            for (int i = 0; i < replacements.size(); i += 2) {
                assertThat(yaml).contains(replacements.get(i));
                yaml = yaml.replace(replacements.get(i), replacements.get(i + 1));
            }
            return yaml;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    static List<Edit> edits() {
        return List.of(
                edit(
                        "columns in front",
                        "",
                        "columns: {id: int, tier",
                        "columns: {id: int, city: text, tier",
                        "[id, tier, at]",
                        "[id, city, tier, at]",
                        "[id, tier]",
                        "[id, city, tier]",
                        "take: [sk",
                        "take: [city, sk",
                        "{id: int, customer",
                        "{id: int, note: text, customer"),
                edit(
                        "wider types",
                        "",
                        "varchar(5)",
                        "text",
                        "id: int",
                        "id: bigint",
                        "pages: int",
                        "pages: bigint",
                        "decimal(6,1)",
                        "decimal(20,1)"),
                edit("a column less", "", "take: [sk, tier]", "take: [tier]"),
                edit("a measure more", "", "{amount: sum(amount)}", "{most: max(amount), amount: sum(amount)}"),
                edit("a measure behind a join", "", "{pages: sum(pages)}", "{pages: sum(pages), twice: sum(twice)}"),
                edit("a derived column", "", "{twice: pages * 2}", "{twice: pages * 2, thrice: pages * 3}"),
                edit(
                        "a step in between",
                        "",
                        "facts: {from: keyed}",
                        "facts: {from: taxed}",
                        "  sound:",
                        "  taxed: {from: keyed, derive: {tax: amount * 2}}\n  sound:"),
                edit("a renamed step", "", "by_tier", "per_tier"),
                edit(
                        "a check that all rows meet",
                        "",
                        "pages > 0}",
                        "pages > 0, few: pages < 50}",
                        "amount > 1}",
                        "amount > 1, small: amount < 50}"),
                adding(
                        "an aggregate over state",
                        "{from: keyed, aggregate: {by: [sk], values: {n: count(distinct amount)}}}"),
                adding(
                        "an aggregate over a table",
                        "{from: sound, aggregate: {by: [customer], values: {least: min(pages)}}}"),
                adding("an aggregate over an aggregate", "{from: by_tier, aggregate: {values: {n: count(*)}}}"),
                adding(
                        "an aggregate over a dimension",
                        "{from: history, aggregate: {by: [id], values: {n: count(*)}}}"),
                adding(
                        "a window",
                        "{from: sound, aggregate: {values: {n: count(*)}, window: {time: at, size: 2d, lateness: 30d}}}"),
                adding(
                        "a window that stays open",
                        "{from: sound, aggregate: {values: {n: count(*)}, window: {time: at, size: 2d, slide: 1d}}}"),
                adding("a join", "{from: orders, join: {with: tiers, match: {customer: id}, kind: left}}"),
                edit("another grouping", "totals", "by: [tier], values: {amount", "by: [sk], values: {amount"),
                edit("another formula", "visited", "pages * 2", "pages * 4"),
                edit(
                        "a filter",
                        "pages",
                        "  joined: {from: seen",
                        "  long: {from: seen, filter: pages > 2}\n  joined: {from: long"),
                edit("a tighter check", "pages visited", "pages > 0", "pages > 2"));
    }

    @ParameterizedTest
    @MethodSource("edits")
    void anEditGivesTheTablesThatItWouldHaveGivenFromTheStart(Edit edit) {
        for (int seed = 0; seed < 4; seed++) {
            Lifetime edited = new Lifetime(SHOP, scratch);
            Lifetime always = new Lifetime(edit.yaml(), scratch);
            live(edited, SHOP, seed, 1);
            live(always, edit.yaml(), seed, 1);
            if (!edit.rebuilt().isEmpty()) {
                assertThatThrownBy(() -> edited.apply(edit.yaml()))
                        .hasMessageContaining("freshet rebuild test.yaml " + String.join(" ", edit.rebuilt()) + "\"");
            }
            edited.apply(edit.yaml(), edit.rebuilt().toArray(String[]::new));
            live(edited, edit.yaml(), seed, 11);
            live(always, edit.yaml(), seed, 11);

            for (TableSpec table : Scenario.plan(edit.yaml()).tableSpecs()) {
                assertThat(edited.table(table.name()))
                        .as("%s, seed %d", table.name(), seed)
                        .isNotEmpty()
                        .isEqualTo(always.table(table.name()));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"dim", "facts", "totals", "pages"})
    void aTableIsRebuiltAsItWas(String table) {
        Lifetime shop = live(new Lifetime(SHOP, scratch), SHOP, 0, 1);
        List<String> before = shop.table(table);
        List<String> rejects = shop.rejects();

        assertThat(shop.apply(SHOP, table).canRunBeside()).isTrue();

        assertThat(shop.table(table)).isEqualTo(before);
        assertThat(shop.rejects()).isEqualTo(rejects);
    }

    @Test
    void rowsThatAreKeptNowhereMustComeAsFiles() {
        String edited =
                adding("", "{from: visits, aggregate: {values: {n: count(*)}}}").yaml();
        Scenario.Change[] visits = {insert("visits", 1, 0), insert("visits", 1, 3)};
        Lifetime shop = new Lifetime(SHOP, scratch).send(visits);

        assertThatThrownBy(() -> shop.apply(edited))
                .hasMessageContaining("freshet rebuild test.yaml added visits=FILE")
                .hasMessageContaining("--from-now");
        assertThatThrownBy(() -> shop.apply(SHOP, "visited")).hasMessageContaining("kept in no state or table");

        shop.withFile(visits).apply(edited, "added", "visited");
        assertThat(shop.table("added")).containsExactly("2");
        assertThat(shop.table("visited")).containsExactly("1,3,,6");
        assertThat(shop.rejects()).containsExactly("open {customer:1,pages:0}");
    }

    @Test
    void aColumnThatWasNotKeptComesFromASnapshot() {
        String edited = adding("", "{from: customers, aggregate: {values: {years: sum(age)}}}")
                .yaml();
        Scenario.Change[] customers = {
            insert("customers", 1, "a", "2026-01-01", 30), insert("customers", 2, "a", "2026-01-01", 12)
        };
        Lifetime shop = new Lifetime(SHOP, scratch).send(customers);

        assertThatThrownBy(() -> shop.apply(edited))
                .hasMessageContaining("freshet rebuild test.yaml added customers=FILE");
        assertThatThrownBy(() -> shop.withFile(customers[0]).apply(edited, "added"))
                .hasMessageContaining("does not hold each key");

        shop.withFile(customers).apply(edited, "added");
        assertThat(shop.table("added")).containsExactly("42");
        assertThat(shop.send(delete("customers", 1, null, "2026-01-02")).table("added"))
                .containsExactly("12");
    }

    @Test
    void aTableThatBeganLateIsNeverTakenForTheWholeHistory() {
        String late = SHOP + "  raw: {from: visits}\n";
        Lifetime shop = new Lifetime(SHOP, scratch).send(insert("visits", 1, 3));

        assertThat(shop.apply(late).description())
                .containsExactly("table raw is new, and gets the rows that come from now on");

        String counted =
                adding("", "{from: visits, aggregate: {values: {n: count(*)}}}").yaml() + "  raw: {from: visits}\n";
        assertThatThrownBy(() -> shop.apply(counted)).hasMessageContaining("visits=FILE");
        shop.apply(counted, new ChangePermissions(Set.of(), Set.of(), true));
        assertThat(shop.send(insert("visits", 1, 3)).table("added")).containsExactly("1");
    }

    @Test
    void aLoosenedCheckKeepsItsRejectsOutOfANewTotalUntilTheyAreReplayed() {
        String before = SHOP + "  raw: {from: visits}\n";
        String edited = adding("", "{from: sound, aggregate: {values: {n: count(*)}}}")
                        .yaml()
                        .replace("pages > 0", "pages >= 0")
                        .replace("  visited: {from: seen}\n", "")
                + "  raw: {from: visits}\n";
        Lifetime shop = new Lifetime(before.replace("  visited: {from: seen}\n", ""), scratch)
                .send(insert("visits", 1, 0), insert("visits", 1, 3));

        shop.apply(edited);

        assertThat(shop.table("added")).containsExactly("1");
        assertThat(shop.replay().table("added")).containsExactly("2");
    }

    @Test
    void editsThatNoRebuildAllowsAreRefused() {
        Lifetime shop = new Lifetime(SHOP, scratch).send(insert("orders", 1, 1, "0.5"));
        Map<Edit, String> refusals = Map.of(
                edit("", "", "varchar(5)", "varchar(4)"), "not wider",
                edit("", "", "age: int", "age: int, city: text not null"), "let it be NULL",
                edit("", "", "orders: {key: [id]", "orders: {key: [id, customer]"), "another key",
                edit(
                                "",
                                "",
                                "  named: {from: customers",
                                "  adults: {from: customers, filter: id > 1}\n  named: {from: adults"),
                        "history for making its versions again is gone",
                edit(
                                "",
                                "",
                                "  checked: {from: orders",
                                "  noted: {from: orders, derive: {big: amount > 5}}\n  checked: {from: noted"),
                        "--step checked --discard",
                edit("", "", "tables:", "timezone: Asia/Tokyo\ntables:"), "timezone cannot change");

        refusals.forEach((edit, why) -> assertThatThrownBy(() -> shop.apply(edit.yaml()))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining(why));
    }

    private static Edit edit(String name, String rebuilt, String... replacements) {
        return new Edit(name, rebuilt.isEmpty() ? List.of() : List.of(rebuilt.split(" ", -1)), List.of(replacements));
    }

    private static Edit adding(String name, String step) {
        return edit(name, "", "tables:\n", "  added: " + step + "\ntables:\n  added: {from: added}\n");
    }

    /** Ten days of changes. Columns that an edit has added stay NULL. */
    private static Lifetime live(Lifetime shop, String yaml, int seed, int firstDay) {
        Random random = new Random(100L * seed + firstDay);
        Pipeline pipeline = Scenario.pipeline(yaml);
        for (int day = firstDay; day < firstDay + 10; day++) {
            String date = "2026-01-%02d".formatted(day);
            shop.send(
                    row(
                            pipeline,
                            "customers",
                            Map.of("id", random.nextInt(4), "tier", "t" + random.nextInt(3), "at", date)),
                    row(
                            pipeline,
                            "orders",
                            Map.of(
                                    "id",
                                    random.nextInt(9),
                                    "customer",
                                    random.nextInt(5),
                                    "amount",
                                    "" + random.nextInt(9))),
                    row(
                            pipeline,
                            "orders",
                            Map.of(
                                    "id",
                                    random.nextInt(9),
                                    "customer",
                                    random.nextInt(5),
                                    "amount",
                                    "" + random.nextInt(9))),
                    delete("orders", random.nextInt(20)),
                    row(
                            pipeline,
                            "visits",
                            Map.of("customer", random.nextInt(4), "pages", random.nextInt(6), "at", date)));
        }
        return shop;
    }

    private static Scenario.Change row(Pipeline pipeline, String source, Map<String, Object> values) {
        return insert(
                source,
                pipeline.source(source).orElseThrow().spec().schema().names().stream()
                        .map(values::get)
                        .toArray());
    }

    @Test
    void anotherOrderOfNumberedColumnsGivesOtherNumbers() {
        String yaml = """
        sources: {pairs: {key: [id], columns: {id: int, a: int, b: int}}}
        steps: {numbered: {from: pairs, surrogate_key: {column: k, of: [a, b]}}}
        tables: {t: {from: numbered}}
        """;
        Lifetime life = new Lifetime(yaml, scratch).send(insert("pairs", 1, 1, 2));

        assertThatThrownBy(() -> life.apply(yaml.replace("[a, b]", "[b, a]"))).hasMessageContaining("freshet rebuild");
    }
}
