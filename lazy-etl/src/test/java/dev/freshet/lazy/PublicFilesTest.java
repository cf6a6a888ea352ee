package dev.freshet.lazy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.freshet.lazy.mseed.MiniSeedFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The test files of libmseed and ObsPy, against what libmseed reads in them. */
class PublicFilesTest {
    private static final Path FILES = Path.of(System.getProperty("freshet.root"), "../shared/formats/mseed");

    private static final String EXPECTED = """
            with channels as (select key as uri, unnest(cast(value -> 'channels' as json[])) as c from json_each(?::json))
            select concat_ws('|', uri, c ->> 'network', c ->> 'station', c ->> 'location', c ->> 'channel',
                             c ->> 'records', c ->> 'samples', (c ->> 'sample_rate_hz')::float,
                             epoch_us((c ->> 'first_time')::timestamp), epoch_us((c ->> 'last_time')::timestamp),
                             (c ->> 'min')::double, (c ->> 'max')::double) as facts,
                   coalesce((c ->> 'sum')::double, 0)
            from channels order by facts""";

    private static final String READ = """
            select concat_ws('|', uri, network, station, location, channel, count(distinct record_offset), count(*),
                             max(sample_rate)::float, epoch_us(min(sample_time)), epoch_us(max(sample_time)),
                             min(sample_value), max(sample_value)) as facts,
                   coalesce(fsum(sample_value), 0)
            from mseed.dataview group by uri, network, station, location, channel order by facts""";

    @Test
    void everyChannelHasItsCountsTimesAndValues(@TempDir Path data) throws Exception {
        assumeTrue(Files.isDirectory(FILES), "the public miniSEED files are not in ../shared/formats");
        List<Map.Entry<String, Double>> expected = new ArrayList<>();
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                PreparedStatement query = duck.prepareStatement(EXPECTED)) {
            query.setString(1, Files.readString(FILES.resolve("expected.json")));
            collect(query.executeQuery(), expected);
        }
        assertThat(expected).hasSizeGreaterThan(23);

        for (long cacheBytes : List.of(0L, Archive.ROOMY)) {
            var settings = new LazySettings(
                    FILES, data, List.of(new MiniSeedFormat()), Map.of(), cacheBytes, Archive.ROOMY, false);
            try (LazyRepository repository = LazyRepository.open(settings)) {
                List<Map.Entry<String, Double>> read = new ArrayList<>();
                QueryReport report = repository.query(READ, false, rows -> collect(rows, read));

                assertThat(read)
                        .map(Map.Entry::getKey)
                        .isEqualTo(expected.stream().map(Map.Entry::getKey).toList());
                for (int i = 0; i < read.size(); i++) {
                    assertThat(read.get(i).getValue())
                            .as(read.get(i).getKey())
                            .isCloseTo(expected.get(i).getValue(), within(1e-4));
                }
                assertThat(report.leftOut())
                        .isNotEmpty()
                        .allMatch(line -> line.matches("\\S+\\.(txt|md|json): offset 0: .*"));
            }
        }
    }

    private static void collect(ResultSet rows, List<Map.Entry<String, Double>> into) throws SQLException {
        while (rows.next()) {
            into.add(Map.entry(rows.getString(1), rows.getDouble(2)));
        }
    }
}
