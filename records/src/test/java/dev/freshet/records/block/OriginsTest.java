package dev.freshet.records.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.type.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OriginsTest {
    private static final int ROWS = 60;

    @Test
    void everyRowKeepsItsOriginThroughASelectionAndAsBytes() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            List<Origin> all = new ArrayList<>();
            Origins.Builder origins = new Origins.Builder();
            for (long line = 0; all.size() < ROWS; line += random.nextInt(8) == 0 ? random.nextInt(3) : 1) {
                int file = all.size() / 13;
                all.add(new Origin(1 + all.size() / 25, "file" + file, file == 2 ? Origin.NO_LINE : line));
                origins.add(all.get(all.size() - 1));
            }
            int[] causes = IntStream.range(0, ROWS)
                    .map(row -> random.nextInt(6) == 0 ? random.nextInt(ROWS + 2) - 1 : row)
                    .toArray();

            ByteWriter bytes = new ByteWriter();
            origins.build()
                    .byCause(RowPack.of(Schema.of(), List.of(), ROWS).withCauses(causes))
                    .write(bytes);
            Origins read = Origins.read(new ByteReader(bytes.toByteArray()), ROWS);

            assertThat(IntStream.range(0, ROWS).mapToObj(read::get).toList())
                    .as("seed %d", seed)
                    .isEqualTo(IntStream.of(causes)
                            .mapToObj(cause -> cause >= 0 && cause < ROWS ? all.get(cause) : Origin.UNKNOWN)
                            .toList());
        }
    }
}
