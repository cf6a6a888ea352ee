package dev.freshet.records.pack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RowPackTest {
    @Property(seed = "1", tries = 100)
    void aViewOfAViewSharesStorageAndKeepsSignsAndCauses(@ForAll long seed) {
        RowPack pack = SamplePacks.random(seed);
        int size = pack.size();
        RowPack view = pack.select(
                        IntStream.range(0, size).map(row -> size - 1 - row).toArray())
                .slice(size / 2, size);
        for (int row = 0; row < view.size(); row++) {
            int original = size - 1 - size / 2 - row;
            assertThat(view.cause(row)).isEqualTo(original);
            assertThat(SamplePacks.spell(view.slice(row, row + 1)))
                    .isEqualTo(SamplePacks.spell(pack.slice(original, original + 1)));
        }
        assertThat(view.column(0).storage()).isSameAs(pack.column(0).storage());
    }

    @Property(seed = "1", tries = 300)
    void slicesAndSelectionsMayFollowOneAnotherInAnyOrder(@ForAll long seed) {
        Random random = new Random(seed);
        RowPack pack = SamplePacks.random(seed);
        List<String> spelled = SamplePacks.spell(pack);
        RowPack view = pack;
        int[] originals = IntStream.range(0, pack.size()).toArray();
        for (int step = 0; step < 4 && !view.isEmpty(); step++) {
            int from = random.nextInt(view.size());
            int to = random.nextInt(from, view.size() + 1);
            boolean slices = random.nextBoolean();
            int[] rows = (slices ? IntStream.range(from, to) : random.ints(to, 0, view.size())).toArray();
            int[] before = originals;
            originals = Arrays.stream(rows).map(row -> before[row]).toArray();
            view = slices ? view.slice(from, to) : view.select(rows);

            assertThat(IntStream.range(0, view.size()).map(view::cause).toArray())
                    .isEqualTo(originals);
            assertThat(SamplePacks.spell(view))
                    .isEqualTo(Arrays.stream(originals).mapToObj(spelled::get).toList());
        }
    }

    @Test
    void aRefusedRowLeavesNoTraceAndABuilderCanBeUsedAgain() {
        PackBuilder builder = new PackBuilder(Schema.parse("a: text", "b: decimal(38,0)", "c: int", "d: int"), 1);
        BigDecimal wide = BigDecimal.TEN.pow(30);
        for (int round = 0; round < 2; round++) {
            builder.add("x", 1, 2, 3);
            assertThatThrownBy(() -> builder.add("gone", wide, null, 1L << 40)).isInstanceOf(BadValueException.class);
            assertThat(builder.add("y", 4, 5, 6).add("", wide, null, 7).build())
                    .hasToString("[+[x, 1, 2, 3], +[y, 4, 5, 6], +[, " + wide + ", null, 7]]");
        }
    }

    @Test
    void javaValuesAreTakenOnlyWithoutLoss() {
        assertThat(Column.constant(Type.decimal(3, 2), 0.1, 1).get(0)).isEqualTo(new BigDecimal("0.10"));
        assertThat(Column.constant(Type.DOUBLE, -0.0, 1).getLong(0)).isZero();
        for (Object value : List.of(1.5, Double.NaN, "1", BigInteger.ONE.shiftLeft(63))) {
            assertThatThrownBy(() -> Column.constant(Type.BIGINT, value, 1)).isInstanceOf(BadValueException.class);
        }
    }
}
