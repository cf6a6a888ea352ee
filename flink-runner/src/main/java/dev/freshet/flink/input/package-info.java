/**
 * Reads files and topics into one numbered sequence. {@code ReaderThreads} runs the connectors, each of which writes to
 * a {@code JobFeed}. {@code InputSequencer} takes each {@code ReaderEvent}, gives it a position, and saves every
 * {@code SenderOffset} with a checkpoint. Nothing here knows Flink.
 */
@NullMarked
package dev.freshet.flink.input;

import org.jspecify.annotations.NullMarked;
