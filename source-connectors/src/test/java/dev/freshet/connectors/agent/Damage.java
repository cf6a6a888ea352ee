package dev.freshet.connectors.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.util.Random;
import java.util.function.Consumer;

/** Seeded damage to a cursor, after which its parser must still answer or refuse in a user's terms. */
public final class Damage {
    private Damage() {}

    public static void assertHarmless(String cursor, Consumer<String> parser) {
        parser.accept(cursor);
        assertThatThrownBy(() -> parser.accept("9" + cursor.substring(1))).hasMessageContaining("newer Freshet");
        Random random = new Random(6);
        int refused = 0;
        for (int trial = 0; trial < 500; trial++) {
            StringBuilder damaged = new StringBuilder(cursor);
            damaged.setCharAt(random.nextInt(cursor.length()), " ,:%-+09afz".charAt(random.nextInt(11)));
            damaged.setLength(trial % 4 == 0 ? random.nextInt(cursor.length()) : cursor.length());
            try {
                parser.accept(damaged.toString());
            } catch (FreshetException e) {
                assertThat(e.fault()).isEqualTo(Fault.INTEGRITY);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
