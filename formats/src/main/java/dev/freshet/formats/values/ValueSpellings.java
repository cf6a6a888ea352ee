package dev.freshet.formats.values;

import dev.freshet.formats.input.RecordBatch;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.type.Type;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a file spells its values.
 *
 * @param notations one for each slot
 */
public record ValueSpellings(NullWords nulls, NumberSpelling numbers, DateSpelling dates, List<Notation> notations) {
    /**
     * What is particular to one column.
     *
     * @param currency the sign or code that its amounts have
     * @param hex whether its bytes are hexadecimal, rather than Base64; null if the sample has none, so that each value must tell
     * @param timeUnit what its numbers count since 1970
     */
    public record Notation(
            @Nullable String currency,
            @Nullable Boolean hex,
            @Nullable ChronoUnit timeUnit) {}

    /** What the settings say, and otherwise what the sample shows. Refuses a file that needs one more setting. */
    public static ValueSpellings detect(FileFormat format, ColumnSlots slots, RecordLayout layout, RecordBatch sample) {
        NullWords nulls = new NullWords(format.dialect().nullWords());
        SampleValues values = new SampleValues(sample, layout, slots, nulls);
        ValueSpellings found = new ValueSpellings(
                nulls,
                NumberSpelling.detect(format.decimalMark(), layout.delimiter(), values.of(Type::isNumber)),
                DateSpelling.detect(format.dateOrder(), values.of(Type::isTemporal)),
                IntStream.range(0, slots.count())
                        .mapToObj(slot -> new Notation(
                                values.currency(slot),
                                values.areHex(slot),
                                format.timeUnits().get(slots.name(slot))))
                        .toList());
        values.refuseIfMostlyAmbiguous(found);
        return found;
    }

    /** For records that come one at a time, with no sample to go by. */
    public static ValueSpellings declared(FileFormat format, ColumnSlots slots) {
        return new ValueSpellings(
                new NullWords(format.dialect().nullWords()),
                NumberSpelling.detect(format.decimalMark(), (byte) ',', List.of()),
                DateSpelling.detect(format.dateOrder(), List.of()),
                IntStream.range(0, slots.count())
                        .mapToObj(slot ->
                                new Notation(null, false, format.timeUnits().get(slots.name(slot))))
                        .toList());
    }

    /** Why the value cannot be read without a setting, else null. */
    public @Nullable String doubt(String text, ColumnSlots slots, int slot) {
        if (slots.type(slot).isNumber()) {
            return numbers.doubt(text, slots.type(slot));
        } else if (dates.recognizes(text)) {
            return dates.doubt(text);
        }
        return notations.get(slot).timeUnit() == null ? EpochCounts.doubt(text, slots.name(slot)) : null;
    }
}
