package dev.freshet.formats;

/** Where a file's records are, and which of their cells holds what. */
sealed interface RecordLayout permits CsvLayout, JsonLayout {
    int ABSENT = -1;

    /** Where the first row may be. */
    Position start();

    RecordScanner scanner();

    Splitter splitter(boolean mayBeWindows1252);

    /** The cell that holds a {@link Slots slot}, or {@link #ABSENT}. */
    int cellOf(int slot);

    /** What parts fields, which hints at the decimal mark. */
    byte delimiter();

    /** Refuses a record with too many or too few cells. A delete needs only its key, so it may end early. */
    void checkWidth(Cells cells, boolean mayEndEarly);
}
