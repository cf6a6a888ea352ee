package dev.freshet.lazy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.lazy.Archive.Result;
import dev.freshet.records.FreshetException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which files a query extracts. Each of a, b and c has 300 samples from 22:00, and d from 23:00. */
class PruningTest {
    private static LazyRepository lazy;
    private static LazyRepository eager;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException {
        Archive archive = new Archive(folder);
        archive.put("a", Archive.channel("KO", "ISK", "BHE", Archive.START, 300, 1));
        archive.put("b", Archive.channel("KO", "ISK", "BHZ", Archive.START, 300, 2));
        archive.put("c", Archive.channel("NL", "HGN", "BHZ", Archive.START, 300, 3));
        archive.put("d", Archive.channel("NL", "WIT", "BHZ", Archive.START.plusHours(1), 300, 4));
        var settings = archive.settings(
                0, Map.of("Volts", "select station as site, sample_value / 8 as v from mseed.dataview"));
        lazy = LazyRepository.open(settings);
        eager = LazyRepository.open(settings.loading(true));
    }

    @AfterAll
    static void close() {
        lazy.close();
        eager.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``   | select station, count(*) from mseed.records group by all
            ``   | describe mseed.dataview
            ``   | with unused as (from mseed.data) select 1
            cd   | SELECT F.station, MIN(D.sample_value) FROM mseed.dataview WHERE F.network = 'NL' AND F.channel = 'BHZ' GROUP BY F.station
            ad   | from MSEED.DataView where Channel = 'BHE' or sample_time >= '2010-01-12 23:00'
            abcd | from mseed.dataview where channel = 'BHE' or sample_value > 990
            a    | from mseed.dataview where not (channel = 'BHZ' or sample_value > 0)
            abc  | from mseed.data where sample_time <= '2010-01-12 22:00:00'
            ``   | from mseed.data where sample_time < '2010-01-12 22:00:00'
            d    | from mseed.data where sample_time > '2010-01-12 22:04:59'
            abcd | from mseed.data where sample_time >= '2010-01-12 22:04:59'
            d    | from mseed.data where epoch(sample_time) >= 1263337200
            d    | select count(*) from mseed.data where sample_time > timestamptz '2010-01-13 01:30:00+03'
            c    | from mseed.files f join mseed.data using (file_id) where f.station = 'HGN'
            c    | from mseed.files natural join mseed.data where station = 'HGN'
            c    | from mseed.files f left join mseed.data d on d.file_id = f.file_id where station = 'HGN'
            abcd | from mseed.files f left join mseed.data d on d.file_id = f.file_id and sample_value > 0 where d.file_id is null
            d    | from mseed.data where file_id in (select file_id from mseed.records where station = 'WIT')
            d    | with w as (from mseed.files where station = 'WIT') from mseed.data where file_id in (select file_id from w)
            d    | from mseed.dataview where start_time = (select max(start_time) from mseed.records)
            ab   | from mseed.dataview e join mseed.dataview z using (station, sample_time) where e.channel = 'BHE'
            c    | select sum(v) from volts where site = 'HGN'
            c    | from (select station, count(*) over (partition by station) from mseed.dataview) where station = 'HGN'
            abcd | from (select station, count(*) over (partition by network) from mseed.dataview) where station = 'HGN'
            abcd | from (from mseed.dataview order by uri, sample_time limit 700) where station = 'HGN'
            abcd | from (from mseed.dataview) t(station) where station > 0
            abcd | with t as (from mseed.dataview) from (with t as (select 'HGN' as station from mseed.data) from t) where station = 'HGN'
            abcd | select count(*) from mseed.dataview where length(uri) + random() < 9
            abcd | from mseed.dataview where list_filter(['HGN'], lambda station: station = 'HGN') <> []
            abcd | select (select count(*) from mseed.data d where d.file_id = f.file_id) from mseed.files f
            abcd | select a.sample_time, b.sample_value from mseed.dataview a asof join (from mseed.dataview where uri = 'c') b on a.sample_time >= b.sample_time where b.sample_time < '2010-01-12 22:01'
            c    | with recursive t(n) as (select 1 union all select n + 1 from t where n < (select count(*) / 100 from mseed.dataview where uri = 'c')) from t
            abcd | pivot (select station, channel, sample_value from mseed.dataview) on channel using sum(sample_value)
            abcd | select column_name, min, max from (summarize mseed.data)
            """)
    void onlyWhatCannotBeRuledOutIsExtracted(String files, String sql) {
        Result result = Archive.ask(lazy, sql);

        assertThat(String.join("", result.files()))
                .as("%s", result.report().probes())
                .isEqualTo(files);
        assertThat(result.rows().stream().sorted())
                .isEqualTo(Archive.ask(eager, sql).rows().stream().sorted().toList());
    }

    @Test
    void aRangeOfTimePicksRecordsWithinAFile() {
        Result result = Archive.ask(lazy, """
                select count(*) from mseed.dataview where station = 'ISK' and channel = 'BHE'
                and sample_time > '2010-01-12T22:02:00.000' and sample_time < '2010-01-12T22:02:03.000'""");

        assertThat(result.rows()).containsExactly("2");
        assertThat(result.report().records()).isOne();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            delete from store.files                                 | it may only read
            with t as (delete from store.files returning *) from t  | it may only read
            select 1; select 2                                      | only one statement
            commit; pivot mseed.files on station                    | only one statement
            from store.mseed_cache                                  | there is no table "store.mseed_cache"; there are mseed.files,
            from 'a.csv'                                            | there is no table "a.csv"
            from query_table('mseed.data')                          | only the repository's tables
            explain select 1                                        | pass --explain
            selec 1                                                 | syntax error
            select staton from mseed.dataview                       | "station"
            select station::int from mseed.dataview                 | Could not convert
            """)
    void aBadQueryGetsOneLine(String sql, String reason) {
        assertThatThrownBy(() -> Archive.ask(lazy, sql))
                .isInstanceOf(FreshetException.class)
                .hasMessageContaining(reason)
                .hasMessageNotContaining("\n");
    }
}
