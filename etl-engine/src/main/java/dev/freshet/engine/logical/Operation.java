package dev.freshet.engine.logical;

import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.PlacedText;
import dev.freshet.pipeline.Setting;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What a step does to its rows. A {@code Set} holds what means the same in any order, and a {@code List} the rest.
 *
 * <p>The names of these records and of their components are stored in data folders, so they must not change. A
 * component that is added later must be {@code Optional}.
 */
public sealed interface Operation {
    /** The word that the manual uses for it, such as {@code foreign_key}. */
    default String kind() {
        return getClass().getSimpleName().replaceAll("\\B([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    }

    /** A column, rule or branch, and its expression. */
    record NamedExpression(PlacedText name, SqlExpression expression) {
        public NamedExpression spelledAs(Object compiled) {
            return new NamedExpression(name, expression.spelledAs(compiled));
        }
    }

    /** Two names that belong together, such as a column of each input. */
    record NamePair(PlacedText left, PlacedText right) {}

    /** Keeps the rows where the condition is true. */
    record Filter(SqlExpression condition) implements Operation {}

    /** Rejects the rows where a rule is not true. */
    record Check(List<NamedExpression> rules) implements Operation {}

    /** Adds or replaces columns. As in a SQL select list, each expression sees the input's columns. */
    record Derive(List<NamedExpression> columns) implements Operation {}

    /** Keeps these columns, in this order. Listing a hidden column shows it. */
    record Select(List<PlacedText> columns) implements Operation {}

    /** Renames each left column to the right name. That happens all at once, so two can swap names. */
    record Rename(Set<NamePair> columns) implements Operation {}

    /** Routes each row to the first branch whose condition is true. */
    record Switch(List<NamedExpression> branches, Optional<PlacedText> otherwise) implements Operation {}

    /** All rows of all inputs. Columns are matched by name, and widened to a common type. */
    record Union() implements Operation {}

    /** Rejects a row whose values in these columns a current row holds. */
    record Unique(List<PlacedText> columns) implements Operation {}

    /** Gives a row for each element of a JSON array. */
    record Unnest(SqlExpression array, PlacedText element, Optional<PlacedText> index) implements Operation {}

    /** Turns each listed column of a row into a row of its own. */
    record Unpivot(List<PlacedText> columns, PlacedText name, PlacedText value, boolean keepsNulls)
            implements Operation {}

    /** Adds each left column, with the value that the right one had in the group's previous row. */
    record Lag(List<PlacedText> by, List<NamePair> values) implements Operation {}

    /** Gives each distinct value a lasting number from 1, in order of arrival. */
    record SurrogateKey(PlacedText column, List<PlacedText> of, Optional<PlacedText> space) implements Operation {}

    /** SQL's {@code GROUP BY} over the current rows. */
    record Aggregate(List<PlacedText> by, Optional<TimeWindow> window, List<NamedExpression> values)
            implements Operation {}

    /**
     * The windows of an aggregate.
     *
     * @param lateness empty if windows never close
     * @param zone whose midnight starts a window of whole days, if not the pipeline's
     */
    record TimeWindow(
            PlacedText time, Duration size, Duration slide, Optional<Duration> lateness, Optional<ZoneId> zone) {
        /** Each row is added to every window that it lies in. */
        public static final int MOST_PER_ROW = 1_440;
    }

    /** SQL's {@code SELECT DISTINCT} of these columns, or of all if there are none. */
    record Distinct(List<PlacedText> columns) implements Operation {}

    /** Gives each left column the aggregate over the rows whose label holds the right value. */
    record Pivot(List<PlacedText> by, SqlExpression value, PlacedText label, List<NamePair> columns)
            implements Operation {}

    /** Keeps the versions of a keyed input's rows. */
    record Dimension(
            PlacedText surrogateKey, Optional<PlacedText> time, List<PlacedText> history, List<PlacedText> previous)
            implements Operation {}

    /** An operation that compares rows with those of another source or step. */
    sealed interface Matching extends Operation {
        /** Each column of the input, and the column of the other that it must equal. */
        Set<NamePair> match();

        Matching withMatch(Set<NamePair> reordered);
    }

    /** SQL's inner or left outer join over the current rows. */
    record Join(PlacedText other, Set<NamePair> match, boolean outer) implements Matching {
        @Override
        public Join withMatch(Set<NamePair> reordered) {
            return new Join(other, reordered, outer);
        }
    }

    /** Rejects the rows that match no current row of the other, as they arrive. */
    record ForeignKey(PlacedText other, Set<NamePair> match) implements Matching {
        @Override
        public ForeignKey withMatch(Set<NamePair> reordered) {
            return new ForeignKey(other, reordered);
        }
    }

    /** Adds each left column of {@code take} from the other's row, under the right name, as each row arrives. */
    record Lookup(
            PlacedText other,
            Set<NamePair> match,
            List<NamePair> take,
            Optional<PlacedText> at,
            Missing missing,
            Place missingPlace)
            implements Matching {
        /** What becomes of a row that matches nothing. */
        public enum Missing {
            REJECT,
            KEEP,
            INFER
        }

        @Override
        public Lookup withMatch(Set<NamePair> reordered) {
            return new Lookup(other, reordered, take, at, missing, missingPlace);
        }
    }

    /** A step of a user's own kind, which alone knows what its settings mean. */
    record Custom(String kind, Setting settings) implements Operation {}
}
