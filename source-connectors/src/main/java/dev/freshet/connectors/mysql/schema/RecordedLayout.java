package dev.freshet.connectors.mysql.schema;

import java.util.Optional;

/** What a cursor holds of a table's columns. */
public sealed interface RecordedLayout permits ColumnLayout, LayoutOutline {
    /** Empty if it takes the catalog's types to fill in what the cursor left out, and those are not the same any more. */
    Optional<ColumnLayout> restore(SourceTable table);

    public String format();

    /** The form for a cursor that is short of room. */
    LayoutOutline outline();
}
