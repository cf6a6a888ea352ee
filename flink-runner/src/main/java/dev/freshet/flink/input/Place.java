package dev.freshet.flink.input;

import java.util.Optional;

/**
 * How far one file or topic has been read.
 *
 * @param cursor as of its last whole transaction; empty before the first
 * @param fragments how many blocks of an unfinished transaction came after that
 */
record Place(String cursor, long fragments) {
    static final Place START = new Place("", 0);

    Optional<String> known() {
        return Optional.of(cursor).filter(text -> !text.isEmpty());
    }
}
