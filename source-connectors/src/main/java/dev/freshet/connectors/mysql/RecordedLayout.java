package dev.freshet.connectors.mysql;

import java.util.Optional;

/** What a cursor holds of a table's columns. */
sealed interface RecordedLayout permits Layout, LayoutOutline {
    /** Empty if it takes the catalog's types to fill in what the cursor left out, and those are not the same any more. */
    Optional<Layout> restore(Table table);

    public String format();

    /** The form for a cursor that is short of room. */
    LayoutOutline outline();
}
