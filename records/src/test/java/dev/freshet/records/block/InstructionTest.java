package dev.freshet.records.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.FreshetException;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

class InstructionTest {
    private static final List<Instruction> ALL = List.of(
            new Instruction.Replay(Optional.of("checked"), -5, true, false),
            new Instruction.NewPlan("id", List.of("a", "b")));

    @Test
    void damagedBytesAreReadOrRefusedButNeverCrashTheReader() {
        for (Instruction instruction : ALL) {
            ByteWriter sound = new ByteWriter();
            instruction.write(sound);
            assertThat(Instruction.read(new ByteReader(sound.toByteArray()))).isEqualTo(instruction);
            for (int seed = 0; seed < 300; seed++) {
                Random random = new Random(seed);
                byte[] damaged = sound.toByteArray();
                damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
                try {
                    Instruction read = Instruction.read(new ByteReader(damaged));
                    ByteWriter again = new ByteWriter();
                    read.write(again);
                    assertThat(Instruction.read(new ByteReader(again.toByteArray())))
                            .as("seed %d", seed)
                            .isEqualTo(read);
                } catch (FreshetException refused) {
                    assertThat(refused.getMessage()).isNotBlank();
                }
            }
        }
    }
}
