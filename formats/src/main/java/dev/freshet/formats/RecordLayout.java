package dev.freshet.formats;

import java.util.Optional;

/** Where a file's records are, and which of their cells holds what. */
sealed interface RecordLayout permits CsvLayout, JsonLayout, FixedRecords {
    int ABSENT = -1;

    /** Where the first row may be. */
    Position start();

    RecordScanner scanner();

    Splitter splitter(boolean mayBeWindows1252);

    /** A quicker way than the splitter for records that are plain, where the format has one. */
    default Optional<FieldGrid> grid() {
        return Optional.empty();
    }

    /** The cell that holds a {@link Slots slot}, or {@link #ABSENT}. */
    int cellOf(int slot);

    /** What parts fields, which hints at the decimal mark. */
    byte delimiter();

    /** Refuses a record with too many or too few cells. A delete needs only its key, so it may end early. */
    void checkWidth(Cells cells, boolean mayEndEarly);

    /** Whether a record as a whole is text, in UTF-8 or Windows-1252. */
    default boolean isText() {
        return true;
    }

    /** Whether the cells of a record that is valid UTF-8 are so too. */
    default boolean keepsCharactersWhole() {
        return true;
    }

    /** A record as its reject shows it. */
    default String show(byte[] bytes, int from, int to) {
        return Windows1252.readEither(bytes, from, to);
    }
}
