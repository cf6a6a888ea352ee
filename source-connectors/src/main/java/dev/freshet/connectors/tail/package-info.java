/**
 * Follows files as they grow, rotate and arrive. It follows contents rather than names: a {@code ContentTrail} is one
 * content, through whichever files come to hold it, and its {@code ContentMark} says how far that was sent.
 *
 * <p>At each poll, {@code FileFollower} takes a {@code FileStat} of every file that the {@code FileGlob} names.
 * {@code FileDiscovery} then finds out which of them go on with a known content and which are new. Each trail sends
 * what its file has gained, and {@code ContentMarkStore} stores the mark together with those rows.
 */
@NullMarked
package dev.freshet.connectors.tail;

import org.jspecify.annotations.NullMarked;
