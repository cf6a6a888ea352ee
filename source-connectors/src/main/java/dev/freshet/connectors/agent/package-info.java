/**
 * What runs beside live sources. A {@code SourceConnector} only reads. It sends its changes, each with a cursor, down a
 * {@code SourceFeed} that it opens through its {@code ConnectorContext}.
 *
 * <p>{@code ConnectorAgent} gives each connector a {@code ConnectorThread}, which tries again after an outage.
 * {@code LookupGate} holds a source back until those that it looks up have caught up, and {@code AgentProgressReporter}
 * tells the staging area how far each has been read.
 */
@NullMarked
package dev.freshet.connectors.agent;

import org.jspecify.annotations.NullMarked;
