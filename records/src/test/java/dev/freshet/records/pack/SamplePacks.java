package dev.freshet.records.pack;

import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Times;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded packs with every type, edge values, NULLs and retractions. */
final class SamplePacks {
    static final Schema SCHEMA = Schema.parse(
            "a: boolean",
            "b: int",
            "c: bigint",
            "d: decimal(10,2)",
            "e: decimal(38,20)",
            "f: double",
            "g: text",
            "h: bytes",
            "i: date",
            "j: timestamp",
            "k: instant");

    private SamplePacks() {}

    static RowPack random(long seed) {
        Random random = new Random(seed);
        PackBuilder pack = new PackBuilder(SCHEMA, 1);
        for (int left = random.nextInt(random.nextBoolean() ? 4 : 140); left > 0; left--) {
            long micros = random.nextLong(Times.MIN_MICROS, Times.MAX_MICROS + 1);
            Object[] values = {
                random.nextBoolean(),
                random.nextInt() >> random.nextInt(32),
                random.nextInt(9) == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64),
                BigDecimal.valueOf(random.nextInt(), 2),
                new BigDecimal(
                        new BigInteger(random.nextInt(126), random)
                                .multiply(BigInteger.valueOf(random.nextInt(3) - 1L)),
                        20),
                Math.scalb(random.nextGaussian(), random.nextInt(-1_000, 1_000)),
                "é\"\n".repeat(random.nextInt(3)),
                new byte[random.nextInt(3)],
                Times.timestamp(micros).toLocalDate(),
                Times.timestamp(micros),
                Times.instant(micros / 1_000 * 1_000)
            };
            values[random.nextInt(values.length)] = null;
            if (random.nextInt(5) == 0) {
                pack.retract(values);
            } else {
                pack.add(values);
            }
        }
        return pack.build();
    }

    /** Every sign and value. */
    static List<String> spell(RowPack pack) {
        return IntStream.range(0, pack.size())
                .mapToObj(row -> pack.sign(row) + JsonFormatter.format(pack, row))
                .toList();
    }
}
