package dev.freshet.connectors.mysql.server;

import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.type.BadValueException;

/** Turns the text of one character set into UTF-8. */
public interface TextDecoder {
    /** Throws a {@link BadValueException} if the bytes are no text that Unicode has. */
    void decode(byte[] bytes, int from, int to, ByteWriter utf8);
}
