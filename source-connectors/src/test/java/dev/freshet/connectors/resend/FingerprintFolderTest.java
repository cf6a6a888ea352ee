package dev.freshet.connectors.resend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FingerprintFolderTest {
    @TempDir
    Path path;

    @Test
    void theOldestListsAreForgottenButNeverTheNewest() throws IOException {
        FingerprintFolder folder = new FingerprintFolder(path);
        List<SentRows> lists = new ArrayList<>();
        for (int day = 0; day < 4; day++) {
            try (FingerprintFolder.Writer list = folder.create(Schema.parse("id: int"))) {
                list.add(day);
                lists.add(list.flush());
            }
            Files.setLastModifiedTime(folder.file(lists.get(day)), FileTime.fromMillis(day * 86_400_000L));
        }

        folder.trim(Long.MAX_VALUE, 3);
        assertThat(lists).map(list -> folder.verify(list).isPresent()).containsExactly(false, true, true, true);
        folder.trim(1, 3);
        assertThat(lists).map(list -> folder.verify(list).isPresent()).containsExactly(false, false, false, true);
    }

    @Test
    void fingerprintsAreTheSameInEveryRelease() {
        Schema wide = Schema.parse("n: bigint", "t: text", "d: decimal(38,0)");
        PackBuilder rows = new PackBuilder(wide)
                .add(-1L, "nine bytes", new BigDecimal("1e30"))
                .add(0L, null, null);

        assertThat(new RowFingerprints(wide).of(rows.build()))
                .containsExactly(493074763358982928L, -3742919031211496496L);
        assertThat(RowFingerprints.ofUnreadable("x,b")).isEqualTo(3704292751944590629L);
    }
}
