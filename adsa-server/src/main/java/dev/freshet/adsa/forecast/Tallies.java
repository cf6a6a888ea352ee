package dev.freshet.adsa.forecast;

import dev.freshet.engine.flow.Tally;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** All that was measured over some time. Those of two times add up. */
final class Tallies {
    private static final int MOST_PLACES = 1 << 20;

    private final Map<Figure, Map<String, Tally>> byFigure = new EnumMap<>(Figure.class);

    /** The tally of a figure that the staging area has once. */
    Tally of(Figure figure) {
        return of(figure, "");
    }

    /** The tally at a step or a group; an empty one if nothing was measured there. */
    Tally of(Figure figure, String place) {
        return places(figure).computeIfAbsent(place, unseen -> new Tally());
    }

    void add(Tallies other) {
        other.byFigure.forEach((figure, places) ->
                places.forEach((place, tally) -> of(figure, place).add(tally)));
    }

    double seconds() {
        return of(Figure.SLICE).sumX();
    }

    double rowsPerSecond() {
        return seconds() == 0 ? 0 : of(Figure.BLOCK).sumX() / seconds();
    }

    /** Those of the group that has made most. */
    long commits() {
        return (long) places(Figure.COMMIT).values().stream()
                .mapToDouble(Tally::count)
                .max()
                .orElse(0);
    }

    void write(ByteWriter out) {
        out.writeUnsigned(byFigure.size());
        byFigure.forEach((figure, places) -> {
            out.writeString(figure.name()).writeUnsigned(places.size());
            places.forEach((place, tally) -> tally.write(out.writeString(place)));
        });
    }

    static Tallies read(ByteReader in) {
        Tallies tallies = new Tallies();
        for (int figures = in.readCount(Figure.values().length, "figures"); figures > 0; figures--) {
            Figure figure = readFigure(in);
            for (int places = in.readCount(MOST_PLACES, "places"); places > 0; places--) {
                tallies.of(figure, in.readString()).add(Tally.read(in));
            }
        }
        return tallies;
    }

    private Map<String, Tally> places(Figure figure) {
        return byFigure.computeIfAbsent(figure, unseen -> new LinkedHashMap<>());
    }

    private static Figure readFigure(ByteReader in) {
        try {
            return Figure.valueOf(in.readString());
        } catch (IllegalArgumentException unknown) {
            throw new DamagedBytesException("a figure has an unknown name");
        }
    }
}
