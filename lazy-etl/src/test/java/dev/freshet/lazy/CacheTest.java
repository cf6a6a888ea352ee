package dev.freshet.lazy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.lazy.Archive.Result;
import dev.freshet.lazy.store.LazyStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
    private static final int FILE_BYTES = 300 * 16;
    private static final String COUNT = "select count(*) from mseed.data";

    @TempDir
    Path folder;

    private Archive archive;

    @BeforeEach
    void writeFiles() throws IOException {
        archive = new Archive(folder);
        for (String name : List.of("a", "b", "c")) {
            archive.put(name, Archive.channel("NL", name, "BHZ", Archive.START, 300, 1));
        }
    }

    @Test
    void theLeastRecentlyUsedFileGoesFirstAcrossRuns() {
        try (LazyRepository repository = archive.open(2 * FILE_BYTES)) {
            Stream.of("a", "b", "a").forEach(name -> sum(repository, name));
        }
        try (LazyRepository repository = archive.open(2 * FILE_BYTES)) {
            QueryReport report = sum(repository, "c").report();

            assertThat(report.changes()).isEqualTo(new LazyStore.Changes(3, 0, 0, 0));
            assertThat(repository.cached()).map(LazyStore.Cached::uri).containsExactly("c", "a");
            assertThat(sum(repository, "a").report().hits()).isEqualTo(report.records());
        }
        try (LazyRepository repository = archive.open(FILE_BYTES)) {
            assertThat(Archive.ask(repository, "select 1").report().cachedBytes())
                    .isEqualTo(FILE_BYTES);
        }
    }

    @Test
    void aQueryThatNeedsMoreThanTheCacheHoldsUsesItAndLeavesIt() {
        try (LazyRepository repository = archive.open(FILE_BYTES)) {
            Archive.ask(repository, COUNT + " where sample_time < '2010-01-12 22:00:10'");
            Result all = Archive.ask(repository, COUNT);

            assertThat(all.rows()).containsExactly("900");
            assertThat(all.report().streamed()).isTrue();
            assertThat(all.report().hits()).isEqualTo(3);
            assertThat(repository.cached()).hasSize(3);
        }
    }

    @Test
    void addedChangedAndRemovedFilesShowAtTheNextQuery() throws IOException {
        try (LazyRepository repository = archive.open(Archive.ROOMY)) {
            Archive.ask(repository, COUNT);
            List<String> before = sum(repository, "a").rows();
            archive.put("a", Archive.channel("NL", "a", "BHZ", Archive.START, 300, 2));
            FileTime time = Files.getLastModifiedTime(archive.root.resolve("b"));
            Files.setLastModifiedTime(archive.put("b", Archive.channel("NL", "b", "BHZ", Archive.START, 10, 1)), time);
            Files.delete(archive.root.resolve("c"));
            archive.put("new/d", Archive.channel("NL", "d", "BHZ", Archive.START, 5, 1));
            archive.put(".partial", new byte[3]);

            Result result = Archive.ask(repository, COUNT);

            assertThat(result.rows()).containsExactly("315");
            assertThat(result.report().changes()).isEqualTo(new LazyStore.Changes(3, 1, 2, 1));
            assertThat(sum(repository, "a").rows()).isNotEqualTo(before);
        }
    }

    @Test
    void aFileThatIsReplacedWithItsSizeAndModificationTimeKeptIsReadAgain() throws IOException {
        Path file = archive.root.resolve("a");
        long size = Files.size(file);
        FileTime time = Files.getLastModifiedTime(file);
        try (LazyRepository repository = archive.open(Archive.ROOMY)) {
            List<String> before = sum(repository, "a").rows();
            Files.setLastModifiedTime(archive.put("a", Archive.channel("NL", "a", "BHZ", Archive.START, 300, 2)), time);

            assertThat(file).hasSize(size);
            assertThat(sum(repository, "a").rows()).isNotEqualTo(before);
        }
    }

    @Test
    void channelsThatAreMetInLaterRunsAreToldFromThoseKnown() throws IOException {
        countInANewRun();
        ByteArrayOutputStream mixed = new ByteArrayOutputStream();
        for (String station : List.of("d", "b", "d")) {
            mixed.writeBytes(Archive.channel("NL", station, "BHZ", Archive.START, 5, 1));
        }
        archive.put("mixed", mixed.toByteArray());

        try (LazyRepository repository = archive.open(0)) {
            assertThat(Archive.ask(repository, "select station, count(*) from mseed.dataview group by 1 order by 1")
                            .rows())
                    .containsExactly("a|300", "b|305", "c|300", "d|10");
        }
    }

    @Test
    void aDamagedStoreIsMadeAnewAndANewerOneRefused() throws Exception {
        countInANewRun();
        Path store;
        try (Stream<Path> files = Files.walk(folder)) {
            store = files.filter(file -> file.endsWith("store.duckdb"))
                    .findAny()
                    .orElseThrow();
        }
        Files.writeString(store, "no database".repeat(2_000));
        assertThat(countInANewRun()).containsExactly("900");

        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + store)) {
            duck.createStatement().execute("update about set version = 99");
        }
        assertThatThrownBy(this::countInANewRun).hasMessageContaining("newer Freshet");
    }

    private List<String> countInANewRun() {
        try (LazyRepository repository = archive.open(Archive.ROOMY)) {
            return Archive.ask(repository, COUNT).rows();
        }
    }

    private static Result sum(LazyRepository repository, String station) {
        return Archive.ask(
                repository, "select sum(sample_value) from mseed.dataview where station = '" + station + "'");
    }
}
