package dev.freshet.engine.change.safety;

import static dev.freshet.engine.Scenario.delete;
import static dev.freshet.engine.Scenario.insert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A source's {@code order_by} is added, edited and removed while the source has rows. */
class OrderEditsTest {
    @TempDir
    Path scratch;

    private static String pipeline(String order) {
        return """
                sources: {docs: {key: [id], %s columns: {id: int, v: 'decimal(4,1)', w: int}}}
                tables: {docs: {from: docs}}
                """.formatted(order.isEmpty() ? "" : "order_by: " + order + ",");
    }

    @Test
    void storedRowsCountFromTheDayItIsAdded() {
        Lifetime life = new Lifetime(pipeline(""), scratch).send(insert("docs", 1, 5, 0), insert("docs", 2, 5, 0));
        life.apply(pipeline("v"));
        life.send(insert("docs", 1, 4, 0), delete("docs", 2), insert("docs", 2, 4, 0));

        assertThat(life.table("docs")).containsExactly("1,5,0");
    }

    @Test
    void aDeletedKeysValueOutlastsAWiderType() {
        Lifetime life = new Lifetime(pipeline("v"), scratch).send(delete("docs", 1, 5), delete("docs", 2, 5));
        life.apply(pipeline("v").replace("(4,1)", "(6,3)"));
        life.send(insert("docs", 1, 4, 0), insert("docs", 2, 6, 0));

        assertThat(life.table("docs")).containsExactly("2,6,0");
    }

    @Test
    void aColumnThatWasNotKeptComesOnlyFromRowsAsNewAsTheStoredOnes() {
        String whole = pipeline("v");
        String narrow = whole.replace("{from: docs}", "{from: ids}") + "steps: {ids: {from: docs, select: [id]}}";
        Lifetime life = new Lifetime(narrow, scratch).send(insert("docs", 1, 5, 50));

        assertThatThrownBy(() -> life.withFile(insert("docs", 1, 4, 40)).apply(whole, "docs"))
                .hasMessageContaining("the file holds older rows");
        life.withFile(insert("docs", 1, 5, 50)).apply(whole, "docs");

        assertThat(life.send(insert("docs", 1, 4, 40)).table("docs")).containsExactly("1,5,50");
    }

    @Test
    void theValuesOfAnOrderThatIsGoneAreForgotten() {
        Lifetime life = new Lifetime(pipeline("v"), scratch).send(insert("docs", 1, 9, 1));
        life.apply(pipeline("w"));
        life.send(insert("docs", 1, 1, 3), insert("docs", 1, 1, 2));
        assertThat(life.table("docs")).containsExactly("1,1,3");

        life.apply(pipeline(""));
        life.send(insert("docs", 1, 1, 1));
        life.apply(pipeline("w"));
        life.send(insert("docs", 1, 1, 2));
        assertThat(life.table("docs")).containsExactly("1,1,2");
    }
}
