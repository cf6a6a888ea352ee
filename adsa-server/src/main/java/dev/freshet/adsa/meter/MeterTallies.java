package dev.freshet.adsa.meter;

import dev.freshet.engine.flow.RegressionSums;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** All that was measured over some time. Those of two times add up. */
public final class MeterTallies {
    private static final double BACKLOG_SECONDS = 0.25;
    private static final int MOST_PLACES = 1 << 20;
    private static final int SIGNIFICANT_DIGITS = 2;
    private static final long OLDEST_MICROS = 1L << 40;
    private static final long MOST_ROWS = 1L << 40;
    /** Version 1 had these in place of the series of commits. */
    private static final Set<String> RETIRED = Set.of("ROWS_AFTER", "TIME_AFTER");

    private final Histogram agesMicros = new Histogram(SIGNIFICANT_DIGITS);
    private final Map<TalliedFigure, Map<String, RegressionSums>> byFigure = new EnumMap<>(TalliedFigure.class);
    private final Map<String, CommitSeries> commitsByGroup = new LinkedHashMap<>();

    /** The tally of a figure that the staging area has once. */
    public RegressionSums of(TalliedFigure figure) {
        return of(figure, "");
    }

    /** The tally at a step or a group; an empty one if nothing was measured there. */
    public RegressionSums of(TalliedFigure figure, String place) {
        return places(figure).computeIfAbsent(place, unseen -> new RegressionSums());
    }

    public CommitSeries commitSeries(String group) {
        return commitsByGroup.computeIfAbsent(group, unseen -> new CommitSeries());
    }

    public void addAge(long rows, long ageMicros) {
        agesMicros.recordValueWithCount(Math.max(0, Math.min(OLDEST_MICROS, ageMicros)), rows);
    }

    boolean hasAges() {
        return agesMicros.getTotalCount() > 0;
    }

    /** Each group counts by the rows that it loads, as in the models. */
    public double meanAgeSeconds() {
        RegressionSums groups = new RegressionSums();
        places(TalliedFigure.AGE)
                .forEach((group, ages) ->
                        groups.add(of(TalliedFigure.IN_LOADER, group).sumX(), ages.weightedY()));
        return groups.weightedY();
    }

    public double p99AgeSeconds() {
        return agesMicros.getValueAtPercentile(99) / 1e6;
    }

    void add(MeterTallies other) {
        agesMicros.add(other.agesMicros);
        other.commitsByGroup.forEach((group, commits) -> commitSeries(group).add(commits));
        other.byFigure.forEach((figure, places) ->
                places.forEach((place, tally) -> of(figure, place).add(tally)));
    }

    public double seconds() {
        return of(TalliedFigure.SLICE).sumX();
    }

    public int cores() {
        return (int) Math.max(1, Math.round(of(TalliedFigure.CORES).meanY()));
    }

    public double rowsPerSecond() {
        return seconds() == 0 ? 0 : of(TalliedFigure.BLOCK).sumX() / seconds();
    }

    /** Whether blocks waited in the log behind others, as when files are sent. No steady state explains such times. */
    public boolean showBacklog() {
        return of(TalliedFigure.IN_LOG).weightedY() - of(TalliedFigure.SYNC).meanY() > BACKLOG_SECONDS;
    }

    /** Whether any row came through the steps to a table. Rejects do not count. */
    boolean showRowsAtATable() {
        return places(TalliedFigure.WORK).entrySet().stream()
                .anyMatch(step ->
                        MeteredStage.isOutlet(step.getKey()) && step.getValue().sumX() > 0);
    }

    /** Those of the group that has made most. */
    public long commits() {
        return (long) places(TalliedFigure.COMMIT).values().stream()
                .mapToDouble(RegressionSums::count)
                .max()
                .orElse(0);
    }

    void write(ByteWriter out) {
        out.writeUnsigned(byFigure.size());
        byFigure.forEach((figure, places) -> {
            out.writeString(figure.name()).writeUnsigned(places.size());
            places.forEach((place, tally) -> tally.write(out.writeString(place)));
        });
        for (HistogramIterationValue age : agesMicros.recordedValues()) {
            out.writeUnsigned(age.getCountAtValueIteratedTo()).writeUnsigned(age.getValueIteratedTo());
        }
        out.writeUnsigned(0).writeUnsigned(commitsByGroup.size());
        commitsByGroup.forEach((group, commits) -> commits.write(out.writeString(group)));
    }

    static MeterTallies read(ByteReader in) {
        MeterTallies tallies = new MeterTallies();
        for (int figures = in.readCount(TalliedFigure.values().length + RETIRED.size(), "figures");
                figures > 0;
                figures--) {
            String name = in.readString();
            MeterTallies into = RETIRED.contains(name) ? new MeterTallies() : tallies;
            TalliedFigure figure = RETIRED.contains(name) ? TalliedFigure.COMMIT : figure(name);
            for (int places = in.readCount(MOST_PLACES, "places"); places > 0; places--) {
                into.of(figure, in.readString()).add(RegressionSums.read(in));
            }
        }
        for (long rows = in.readUnsigned(); rows != 0; rows = in.readUnsigned()) {
            if (rows < 0 || rows > MOST_ROWS) {
                throw new DamagedBytesException(rows + " rows cannot have been measured");
            }
            tallies.addAge(rows, in.readUnsigned());
        }
        for (int groups = in.remaining() == 0 ? 0 : in.readCount(MOST_PLACES, "groups"); groups > 0; groups--) {
            tallies.commitSeries(in.readString()).add(CommitSeries.read(in));
        }
        return tallies;
    }

    private Map<String, RegressionSums> places(TalliedFigure figure) {
        return byFigure.computeIfAbsent(figure, unseen -> new LinkedHashMap<>());
    }

    private static TalliedFigure figure(String name) {
        try {
            return TalliedFigure.valueOf(name);
        } catch (IllegalArgumentException unknown) {
            throw new DamagedBytesException("a figure has an unknown name");
        }
    }
}
