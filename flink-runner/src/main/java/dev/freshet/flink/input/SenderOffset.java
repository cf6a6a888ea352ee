package dev.freshet.flink.input;

import java.util.Optional;

/**
 * How far one file or topic has been read.
 *
 * @param cursor as of its last whole transaction; empty before the first
 * @param fragments how many blocks of an unfinished transaction came after that
 */
record SenderOffset(String cursor, long fragments) {
    static final SenderOffset START = new SenderOffset("", 0);

    Optional<String> known() {
        return Optional.of(cursor).filter(text -> !text.isEmpty());
    }
}
