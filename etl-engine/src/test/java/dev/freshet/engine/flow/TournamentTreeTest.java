package dev.freshet.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TournamentTreeTest {
    @ParameterizedTest(name = "{0} places, which is also the seed")
    @ValueSource(ints = {1, 2, 3, 8, 9, 100})
    void theBestIsWhatAScanWouldFind(int places) {
        Random random = new Random(places);
        TournamentTree ranking = new TournamentTree(places);
        Map<Integer, Integer> scores = new HashMap<>();
        for (int change = 0; change < 2_000; change++) {
            int place = random.nextInt(places);
            if (random.nextBoolean()) {
                int score = random.nextInt(10);
                ranking.put(place, score);
                scores.put(place, score);
            } else {
                ranking.remove(place);
                scores.remove(place);
            }
            assertThat(ranking.isEmpty()).isEqualTo(scores.isEmpty());
            if (!scores.isEmpty()) {
                Map.Entry<Integer, Integer> best = Collections.max(
                        scores.entrySet(),
                        Map.Entry.<Integer, Integer>comparingByValue().thenComparing(Map.Entry::getKey));
                assertThat(ranking.best()).isEqualTo(best.getKey());
            }
        }
    }
}
