package dev.freshet.lazy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.lazy.Archive.Result;
import dev.freshet.lazy.format.DamagedFileException;
import dev.freshet.lazy.mseed.MiniSeedFormat;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest {
    private static final byte[] SOUND = Archive.channel("NL", "HGN", "BHZ", Archive.START, 300, 1);
    private static final String EARLY = "select count(*) from mseed.data where sample_time < '2010-01-12 22:00:10'";

    @TempDir
    Path folder;

    @Test
    void aFileIsLeftOutWholeThoughTheQueryWantsOnlyItsSoundRecords() throws IOException {
        Archive archive = new Archive(folder);
        archive.put("sound", SOUND);
        archive.put("cut", Arrays.copyOf(SOUND, 600));
        archive.put("flipped", flipped(512 + 101));
        archive.put("junk", flipped(256 + 6));
        archive.put("notes", "000001D is how a record starts, and this is none".getBytes(StandardCharsets.UTF_8));
        archive.put("void", new byte[0]);
        for (int run = 0; run < 2; run++) {
            try (LazyRepository repository = archive.open(Archive.ROOMY)) {
                Result result = Archive.ask(repository, EARLY);

                assertThat(result.rows()).containsExactly("10");
                assertThat(String.join("\n", result.report().leftOut())).matches("""
                        cut: offset 512: the file ends inside a record, after 88 of its bytes
                        flipped: offset 512: the Steim frames end at \\S+, but the record says \\S+
                        junk: offset 256: no record starts here
                        notes: offset 0: it is in no format that Freshet knows
                        void: offset 0: the file is empty""");
                assertThat(Archive.ask(repository, "select distinct uri from mseed.dataview")
                                .rows())
                        .containsExactly("sound");
            }
        }
    }

    @Test
    void metadataIsTheSameWhetherOrNotDamageToDataHasBeenMet() throws IOException {
        Archive archive = new Archive(folder);
        archive.put("sound", SOUND);
        archive.put("flipped", flipped(512 + 101));
        archive.put("cut", Arrays.copyOf(SOUND, 600));
        String sql =
                "select uri, sum(sample_count) from mseed.files join mseed.records using (file_id) group by 1 order by 1";
        try (LazyRepository lazy = archive.open(Archive.ROOMY);
                LazyRepository eager =
                        LazyRepository.open(archive.settings(0, Map.of()).loading(true))) {
            List<String> expected = Archive.ask(eager, sql).rows();

            assertThat(Archive.ask(lazy, sql).rows()).isEqualTo(expected).containsExactly("flipped|300", "sound|300");
            assertThat(Archive.ask(lazy, EARLY).rows()).containsExactly("10");
            assertThat(Archive.ask(lazy, sql).rows()).isEqualTo(expected);
        }
    }

    @Test
    void damageThatKeepsSizeAndTimeIsStillCaughtWhenItIsRead() throws IOException {
        Archive archive = new Archive(folder);
        Path file = archive.put("f", SOUND);
        try (LazyRepository repository = archive.open(Archive.ROOMY)) {
            Archive.ask(repository, EARLY);
            FileTime time = Files.getLastModifiedTime(file);
            Files.setLastModifiedTime(Files.write(file, flipped(512 + 101)), time);

            Result result = Archive.ask(repository, "select count(*) from mseed.data");

            assertThat(result.rows()).containsExactly("0");
            assertThat(result.report().leftOut()).singleElement().asString().startsWith("f: offset 512");
        }
    }

    @Test
    void aRecordThatSwallowsTheNextIsNoticed() {
        byte[] bytes = SOUND.clone();
        // The length's exponent, in blockette 1000.
        bytes[54]++;

        assertThatThrownBy(() -> read(bytes))
                .hasMessage("offset 0: another record starts after 256 of this one's 512 bytes");
    }

    @Test
    void blankFillerIsSkipped() throws IOException {
        byte[] padded = Arrays.copyOf(SOUND, SOUND.length + 256);
        Arrays.fill(padded, SOUND.length, padded.length, (byte) ' ');

        assertThat(read(padded)).isEqualTo(read(SOUND));
    }

    @Test
    void recordsWithoutBlockettesAreReadOnlyIfTheyAreSteimOne() throws IOException {
        assertThatThrownBy(() -> read(withoutBlockettes(SOUND, 256))).hasMessageContaining("Steim frames");

        byte[] steimOne = publicFile("gaps.mseed");
        assertThat(read(withoutBlockettes(steimOne, 512))).isEqualTo(read(steimOne));
    }

    @Test
    void randomDamageIsOnlyEverReportedAsDamage() throws IOException {
        Random random = new Random(7);
        int refused = 0;
        for (int trial = 0; trial < 1_500; trial++) {
            byte[] bytes = Arrays.copyOf(SOUND, trial % 10 == 0 ? 1 + random.nextInt(SOUND.length) : SOUND.length);
            for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
                bytes[random.nextInt(Math.min(bytes.length, random.nextBoolean() ? 64 : 999))] =
                        (byte) random.nextInt();
            }
            try {
                read(bytes);
            } catch (DamagedFileException expected) {
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(750);
    }

    @Test
    void versionThreeNoticesAnyChangedByte() throws IOException {
        byte[] sound = publicFile("reference-testdata-int16.mseed3");
        for (int at = 3; at < sound.length; at++) {
            byte[] bytes = sound.clone();
            bytes[at] ^= 0x10;
            assertThatThrownBy(() -> read(bytes)).isInstanceOf(DamagedFileException.class);
        }
    }

    /** The size of the data, or -1 for a foreign file. */
    private long read(byte[] content) throws IOException {
        Path file = folder.resolve("trial");
        // Writing over a file would have the system flush it, each time.
        Files.deleteIfExists(file);
        Files.write(file, content);
        MiniSeedFormat format = new MiniSeedFormat();
        return format.outline(file, texts -> 0).isEmpty() ? -1 : format.check(file, format.dataColumns(List.of()));
    }

    private static byte[] publicFile(String name) throws IOException {
        Path file = Path.of(System.getProperty("freshet.root"), "../shared/formats/mseed", name);
        assumeTrue(Files.exists(file), "the public miniSEED files are not in ../shared/formats");
        return Files.readAllBytes(file);
    }

    private static byte[] withoutBlockettes(byte[] file, int recordBytes) {
        byte[] bytes = file.clone();
        for (int record = 0; record < bytes.length; record += recordBytes) {
            bytes[record + 47] = 0;
        }
        return bytes;
    }

    private static byte[] flipped(int at) {
        byte[] bytes = SOUND.clone();
        bytes[at] ^= 1;
        return bytes;
    }
}
