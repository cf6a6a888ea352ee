package dev.freshet.lazy;

import java.util.Locale;
import java.util.Random;

/** Makes queries whose answers do not depend on the order of rows, around everything that could mislead the proof. */
record RandomQueries(Random random) {
    private static final String SUMS =
            "count(*), count(a.sample_value), sum(a.sample_value), epoch(min(a.sample_time))";

    String next() {
        return switch (random.nextInt(10)) {
            case 0, 1 -> "select " + SUMS + " from " + rows(2) + " a where " + condition("a.", 2);
            case 2, 3 ->
                "select " + SUMS + ", sum(b.sample_value) from " + rows(1) + " a " + joinKind() + " join " + rows(1)
                        + " b on a.sample_time = b.sample_time" + one("", " + interval 100 second") + " and "
                        + mixed() + " where " + mixed();
            case 4 ->
                "select " + SUMS + ", sum(b.sample_value) from " + rows(1) + " a " + joinKind() + " join " + rows(1)
                        + " b using (station, sample_time) where " + mixed() + " and "
                        + one("station = " + station(), "sample_time " + comparison() + time());
            case 5 ->
                "select " + SUMS + " from mseed.files f " + joinKind()
                        + " join mseed.records r on f.file_id = r.file_id and "
                        + onChannel(one("f.", "r.")) + " " + joinKind() + " join mseed.data a"
                        + " on a.file_id = r.file_id and a.record_offset = r.record_offset and " + onTime("a.")
                        + " where " + onChannel(one("f.", "r.")) + one(" and ", " or ")
                        + one(onTime("a."), "a.file_id is null", "true");
            case 6 ->
                "with c as " + one("", "materialized ") + "(from " + rows(1) + ") select " + SUMS + " from c a where "
                        + condition("a.", 1) + one(" and ", " or ") + "a.sample_time " + one("", "not ")
                        + "in (select sample_time from c where " + condition("", 1) + ")";
            case 7 ->
                "select " + SUMS + " from " + rows(1) + " a where " + condition("a.", 1) + " and " + one("", "not ")
                        + "exists (select 1 from " + rows(1) + " b where b.sample_time = a.sample_time and " + mixed()
                        + ")";
            case 8 ->
                "select " + SUMS + " from " + rows(1) + " a " + one("semi", "anti") + " join " + rows(1)
                        + " b on a.sample_time = b.sample_time and " + mixed() + " where " + condition("a.", 1);
            default ->
                "select " + SUMS + ", sum(b.sample_value) from " + rows(1) + " a, " + rows(0)
                        + " b where a.sample_time = b.sample_time and " + mixed() + " and " + mixed();
        };
    }

    /** A relation with the columns station, channel, sample_time and sample_value. */
    private String rows(int depth) {
        if (depth == 0 || random.nextInt(3) == 0) {
            return one("mseed.dataview", "mseed.dataview", "recent");
        }
        String from = " from " + rows(depth - 1) + " t" + (random.nextBoolean() ? " where " + condition("", 1) : "");
        String keys = "select station, channel, sample_time, ";
        return "("
                + switch (random.nextInt(10)) {
                    case 0 -> "select *" + from;
                    case 1 -> keys + "sample_value" + from + " order by all limit 300";
                    case 2 ->
                        keys + "sum(sample_value) over (partition by "
                                + one("station", "channel", "station, channel", "sample_time") + ") as sample_value"
                                + from;
                    case 3 ->
                        keys + "sample_value" + from + one(" union all ", " union ", " except ", " intersect ") + keys
                                + "sample_value from mseed.dataview where " + condition("", 1);
                    case 4 ->
                        "select station, min(channel) channel, max(sample_time) sample_time, sum(sample_value) sample_value"
                                + from + " group by " + one("all", "rollup(station)");
                    case 5 ->
                        "select station, channel, date_trunc('minute', sample_time) sample_time, sum(sample_value) sample_value"
                                + from + " group by all";
                    case 6 ->
                        "select t.channel as station, t.station as channel, sample_time - interval 3 minute as sample_time, sample_value"
                                + from;
                    case 7 ->
                        keys + "sample_value" + from
                                + " qualify rank() over (partition by channel order by sample_time) < 150";
                    case 8 -> "select * replace ('ISK' as station)" + from;
                    default ->
                        "select distinct " + one("", "on (sample_time) ")
                                + "station, channel, sample_time, sample_value" + from + " order by all";
                }
                + ")";
    }

    private String mixed() {
        return "(" + condition("a.", 1) + one(" and ", " and ", " or ")
                + one(condition("b.", 1), "a.station = b.station", "b.station is null") + ")";
    }

    private String condition(String of, int depth) {
        return switch (depth == 0 ? 4 + random.nextInt(6) : random.nextInt(10)) {
            case 0, 1 -> "(" + condition(of, depth - 1) + " and " + condition(of, depth - 1) + ")";
            case 2 -> "(" + condition(of, depth - 1) + " or " + condition(of, depth - 1) + ")";
            case 3 -> one("not (%s)", "not (%s)", "(%s) is not true").formatted(condition(of, depth - 1));
            case 4, 5, 6 -> onChannel(of);
            case 7, 8 -> onTime(of);
            default -> of + "sample_value " + comparison() + random.nextInt(900);
        };
    }

    private String onChannel(String of) {
        return one(
                of + "station = " + station(),
                of + "station <> " + station(),
                of + "channel like '%Z'",
                of + "station in (" + station() + ", " + one(station(), "null") + ")",
                "coalesce(" + of + "station, 'ISK') = " + station(),
                of + "station = (select max(station) from mseed.files where network = 'NL')",
                of + "station " + one("", "not ") + "in (select station from mseed.records where channel = 'BHE')");
    }

    private String onTime(String of) {
        String time = of + "sample_time ";
        return one(
                time + comparison() + time(),
                time() + comparison() + time,
                time + one("", "not ") + "between " + time() + " and " + time(),
                time + "in (" + time() + ", " + time() + ")",
                time + "+ interval 90 second " + comparison() + time(),
                "date_trunc('minute', " + time + ") " + comparison() + time(),
                "second(" + time + ") < 5",
                time + "::date " + comparison() + "'2010-01-12'",
                time + comparison() + "(select max(start_time) from mseed.records where station = " + station() + ")");
    }

    private String time() {
        return String.format(
                Locale.ROOT,
                "%s'2010-01-12 22:%02d:%s'",
                one("", "timestamp "),
                random.nextInt(12),
                one("00", "00", "29", "30.5"));
    }

    private String station() {
        return one("'ISK'", "'HGN'", "'WIT'");
    }

    private String comparison() {
        return one(" < ", " <= ", " > ", " >= ", " = ", " <> ");
    }

    private String joinKind() {
        return one("inner", "inner", "left", "right", "full");
    }

    private String one(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
