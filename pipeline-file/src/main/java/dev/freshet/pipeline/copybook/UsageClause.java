package dev.freshet.pipeline.copybook;

import java.util.Optional;

/** What a copybook can say of how a field is stored. */
enum UsageClause {
    DISPLAY,
    BINARY,
    /** Binary, in the fewest bytes that hold its digits. */
    TIGHT_BINARY,
    NATIVE,
    PACKED,
    UNSIGNED_PACKED,
    FLOAT,
    DOUBLE,
    CHAR,
    SHORT,
    INT,
    LONG;

    static Optional<UsageClause> named(String word) {
        return Optional.ofNullable(
                switch (word.replace("COMPUTATIONAL", "COMP")) {
                    case "DISPLAY", "NATIONAL" -> DISPLAY;
                    case "BINARY", "COMP", "COMP-0", "COMP-4" -> BINARY;
                    case "COMP-X" -> TIGHT_BINARY;
                    case "COMP-5" -> NATIVE;
                    case "COMP-3", "PACKED-DECIMAL" -> PACKED;
                    case "COMP-6" -> UNSIGNED_PACKED;
                    case "COMP-1", "FLOAT-SHORT" -> FLOAT;
                    case "COMP-2", "FLOAT-LONG" -> DOUBLE;
                    case "BINARY-CHAR" -> CHAR;
                    case "BINARY-SHORT" -> SHORT;
                    case "BINARY-LONG" -> INT;
                    case "BINARY-DOUBLE" -> LONG;
                    default -> null;
                });
    }
}
