/**
 * How blocks are kept and shipped. This package serves Freshet's own connectors, and may change in any release.
 *
 * <p>Blocks wait in a {@code BlockOutbox} until they are staged: the {@code SpoolOutbox} on disk for the Java client,
 * or the {@code MemoryOutbox} for a {@code DirectSender}, whose source can be read again. {@code BlockShipper} is the
 * protocol, with no socket and no thread. {@code SenderLink} keeps it connected, with a new {@code SenderConnection}
 * for each try.
 */
@NullMarked
package dev.freshet.regulator.internal;

import org.jspecify.annotations.NullMarked;
