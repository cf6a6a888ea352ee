package dev.freshet.connectors.file;

/** Knows the rows of a source with no key that the warehouse holds, from whichever file they came. */
public interface WarehouseRows {
    /** For a sender that cannot ask. */
    WarehouseRows UNKNOWN = file -> false;

    /** True only if it is certain that no row of the file has been loaded. */
    boolean lackAllOf(SourceFile file);
}
